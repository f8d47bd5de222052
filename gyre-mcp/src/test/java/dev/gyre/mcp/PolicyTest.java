package dev.gyre.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.internal.mcp.config.Definition;
import dev.gyre.internal.mcp.config.Entry;
import dev.gyre.internal.mcp.config.Policy;
import dev.gyre.internal.mcp.config.Scope;
import dev.gyre.internal.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
    private static final String TWO_SERVERS =
            json("{'mcpServers':{'a':{'command':'touch','args':['a']},'b':{'command':'touch','args':['b']}}}");

    @RegisterExtension
    final Harness harness = new Harness();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {}                                                                                   | ab
            {'allowedMcpServers':[]}                                                             | ""
            {'allowedMcpServers':[{'serverName':'a'}]}                                           | a
            {'allowedMcpServers':[{'serverName':'a'},{'serverCommand':['touch','b']}]}           | b
            {'allowedMcpServers':[{'serverCommand':['touch']}]}                                  | ""
            {'deniedMcpServers':[{'serverCommand':['touch','${UNSET:-a}']}]}                     | b
            {'allowedMcpServers':[{'serverName':'a'}],'deniedMcpServers':[{'serverName':'a'}]}   | ""
            {'deniedMcpServers':[{'name':'x'}]}                                                  | ""
            {'deniedMcpServers':[{'serverCommand':'touch x'}]}                                   | ""
            {'deniedMcpServers':[{'serverUrl':'example.com'}]}                                   | ""
            {'deniedMcpServers':[{'serverName':'x','serverUrl':'*'}]}                            | ""
            """)
    void theListsDecideWhichProgramsStart(String policy, String started) {
        harness.play(harness.engine(Mcp.builder().config(TWO_SERVERS)).managedSettings(json(policy)));

        assertThat(started()).isEqualTo(started);
    }

    @Test
    void aServerThatIsAddedLaterOrReconnectedStaysBlocked() {
        try (QueryEngine engine = harness.engine(Mcp.builder())
                .managedSettings(json("{'allowedMcpServers':[]}"))
                .open()) {
            McpServers servers = Harness.servers(engine);

            assertThat(servers.setServers(Map.of("a", McpServer.stdio("touch", "a")))
                            .errors()
                            .get("a"))
                    .contains("allowedMcpServers");
            assertThat(servers.reconnect("a").error()).contains("allowedMcpServers");
        }
        assertThat(started()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false, ab", "true, a"})
    void anAdministratorCanKeepUsersFromWideningTheList(boolean managedOnly, String started) {
        String managed = "{'allowedMcpServers':[{'serverName':'a'}],'allowManagedMcpServersOnly':" + managedOnly + "}";
        harness.play(harness.engine(Mcp.builder().config(TWO_SERVERS))
                .managedSettings(json(managed))
                .settings(json("{'allowedMcpServers':[{'serverName':'b'}]}")));

        assertThat(started()).isEqualTo(started);
    }

    @Test
    void aManagedFileReplacesAllOtherServers() throws IOException {
        harness.write(
                harness.home.resolve("managed-mcp.json"),
                json("{'mcpServers':{'a':{'command':'touch','args':['m']}}}"));

        assertThat(Harness.warnings(harness.play(underManagedFile())))
                .anyMatch(warning -> warning.contains("\"b\"") && warning.contains("Only the servers in"));
        assertThat(started()).isEqualTo("m");
    }

    @Test
    void aDamagedManagedFileLetsNoServerStart() throws IOException {
        Path file = harness.write(harness.home.resolve("managed-mcp.json"), "{oops");

        assertThat(Harness.warnings(harness.play(underManagedFile())))
                .anyMatch(warning -> warning.contains(file + ", line 1"));
        assertThat(started()).isEmpty();
    }

    @Test
    void aManagedFolderThatCannotBeSearchedLetsNoServerStart() throws IOException {
        Path loop = Files.createSymbolicLink(harness.home.resolve("loop"), Path.of("loop"));

        harness.play(harness.engine(Mcp.builder().config(TWO_SERVERS).managedFolders(List.of(loop))));

        assertThat(started()).isEmpty();
    }

    /** Only asks the policy: none of these addresses is contacted. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            https://*.example.com/*,     https://mcp.example.com/a,             true,  true
            https://Example.com,         https://example.COM.:443/a/b,          true,  true
            *://example.com/*,           http://user@example.com,               true,  true
            http://localhost:*/mcp,      http://localhost:81/mcp?key=1,         true,  true
            https://example.com/a%20b,   https://example.com/a%20b,             true,  true
            https://example.com/*,       https://example.com:8443/a,            false, true
            https://*.example.com/*,     https://example.org/.example.com/,     false, false
            https://example.com/*,       https://example.com@example.org/,      false, false
            https://example.com/safe/*,  https://example.com/safe/%2e%2e/other, false, false
            https://example.com/A,       https://example.com/a,                 false, false
            """)
    void anAddressIsMatchedPartByPart(String pattern, String url, boolean allows, boolean denies) {
        Policy policy = new Policy(List.of(), Map.of());
        Definition server = Entry.read("s", Json.object().put("type", "http").put("url", url), Scope.USER, Map.of());
        String list = json("{'%s':[{'serverUrl':'%s'}]}");

        assertThat(policy.refusal(server, Json.parse(list.formatted("allowedMcpServers", pattern)))
                        .isEmpty())
                .isEqualTo(allows);
        assertThat(policy.refusal(server, Json.parse(list.formatted("deniedMcpServers", pattern)))
                        .isPresent())
                .isEqualTo(denies);
    }

    private EngineBuilder underManagedFile() {
        return harness.engine(Mcp.builder().config(TWO_SERVERS).managedFolders(List.of(harness.home)));
    }

    private String started() {
        return Stream.of("a", "b", "m")
                .filter(name -> Files.exists(harness.folder.resolve(name)))
                .collect(Collectors.joining());
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }
}

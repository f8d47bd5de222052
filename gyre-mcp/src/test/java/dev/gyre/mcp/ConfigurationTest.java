package dev.gyre.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void aProjectsServersRunOnlyWhenItIsTrustedAndTheyAreNotBlocked() throws IOException {
        harness.write(
                harness.folder.resolve(".mcp.json"),
                "\uFEFF" + servers("'a':{'command':'touch','args':['a']},\r\n'b':{'command':'touch','args':['b']}"));
        harness.write(harness.folder.resolve(".gyre/mcp.json"), servers("'c':{'command':'touch','args':['c']}"));

        assertThat(Harness.warnings(harness.play(fromFiles(Mcp.builder()))))
                .singleElement()
                .asString()
                .contains("not trusted", "mcpServers.a", "mcpServers.c");
        harness.play(fromFiles(Mcp.builder().strict(true)).trust(Trust.TRUSTED));
        harness.play(
                harness.engine(Mcp.builder()).settingSources(SettingSource.USER).trust(Trust.TRUSTED));
        assertThat(harness.folder).isDirectoryNotContaining("glob:**/[abc]");

        harness.play(fromFiles(Mcp.builder()).trust(Trust.TRUSTED).settings("{\"disabledMcpjsonServers\":[\"b\"]}"));
        assertThat(Stream.of("a", "b", "c").filter(name -> Files.exists(harness.folder.resolve(name))))
                .containsExactly("a", "c");
    }

    @Test
    void theHostBeatsLocalWhichBeatsProjectWhichBeatsUser() throws IOException {
        harness.write(
                harness.home.resolve(".claude.json"),
                "{\"projects\":{\"%s\":%s},%s"
                        .formatted(
                                harness.folder,
                                entries("l", "h"),
                                entries("u", "p", "l", "h").substring(1)));
        harness.write(harness.folder.resolve(".mcp.json"), entries("p", "l", "h"));
        try (QueryEngine engine = fromFiles(Mcp.builder().config(entries("h")))
                .trust(Trust.TRUSTED)
                .open()) {
            assertThat(Harness.servers(engine).status())
                    .extracting(server -> server.name() + " " + server.scope())
                    .containsExactly("u user", "p project", "l local", "h dynamic");
        }
    }

    @Test
    void variablesExpandAndStayText() {
        harness.environment.put("WORD", "a $(b) ${OTHER}");
        String config = servers(
                "'s':{'command':'${SHELL_NAME:-sh}','args':['-c','echo $1 $2 $KEY > seen','sh','${WORD}','${UNSET}'],'env':{'KEY':7}}");
        try (QueryEngine engine = harness.engine(Mcp.builder().config(config)).open()) {
            assertThat(Harness.warnings(harness.play(engine)))
                    .anyMatch(warning -> warning.contains("UNSET is not set"));
            assertThat(harness.folder.resolve("seen")).hasContent("a $(b) ${OTHER} ${UNSET} 7");
            assertThat(Harness.servers(engine)
                            .status()
                            .getFirst()
                            .toJson()
                            .path("config")
                            .propertyNames())
                    .containsExactly("command", "args");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'url':'http://localhost'}                                       | url but no type
            {'type':'ws','url':'ws://localhost'}                             | ws is not supported
            {'type':'http','url':'localhost:3000'}                           | must start with http
            {'type':'http','url':'http://localhost','headers':{'A':'b\\nc'}} | header A
            {'command':'x','args':'--flag'}                                  | args must be a list
            {'command':'x','timeout':'soon'}                                 | timeout must be
            {}                                                               | no command
            """)
    void aBadEntryFailsWithItsCause(String entry, String cause) {
        assertThat(Harness.warnings(harness.play(harness.engine(Mcp.builder().config(servers("'bad':" + entry))))))
                .singleElement()
                .asString()
                .contains("\"bad\"", cause);
    }

    @Test
    void aBrokenFileIsNamedAndOneThatTheHostGaveIsRefused() throws IOException {
        Path file = harness.write(harness.home.resolve(".gyre/mcp.json"), "{\n\"mcpServers\": oops}");

        assertThat(Harness.warnings(harness.play(fromFiles(Mcp.builder()))))
                .singleElement()
                .asString()
                .contains(file + ", line 2");
        assertThatThrownBy(() -> Mcp.builder().config(file)).hasMessageContaining("line 2");
        assertThatThrownBy(() -> Mcp.builder().config(harness.home.resolve("none.json")))
                .hasMessageContaining("does not exist");
        assertThatThrownBy(() -> Mcp.builder().config("{\"servers\":{}}")).hasMessageContaining("no mcpServers");
    }

    @Test
    void withNoServerNeitherTheSdkNorReactorIsLoaded() throws Exception {
        harness.model.reply(Answer.text("Done."));
        List<String> command = new ArrayList<>(Harness.java(OneTurn.class));
        command.add(1, "-verbose:class");
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(harness.folder.toFile()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(harness.environment);
        String loaded = new String(builder.start().getInputStream().readAllBytes(), UTF_8);

        assertThat(harness.model.requestCount()).isEqualTo(1);
        assertThat(loaded.lines()
                        .filter(line ->
                                line.matches(".*] (io.modelcontextprotocol|reactor|dev.gyre.mcp.McpExtension ).*")))
                .singleElement()
                .asString()
                .contains("McpExtension");
    }

    static final class OneTurn {
        public static void main(String[] args) {
            try (Gyre gyre = Gyre.create()) {
                gyre.engine(Path.of(""))
                        .settingSources(SettingSource.values())
                        .extension(Mcp.builder().build())
                        .ask("Go.");
            }
        }
    }

    private EngineBuilder fromFiles(Mcp.Builder mcp) {
        return harness.engine(mcp).settingSources(SettingSource.values());
    }

    private static String entries(String... names) {
        return servers(Stream.of(names).map(name -> "'" + name + "':{}").collect(joining(",")));
    }

    private static String servers(String entries) {
        return ("{'mcpServers':{" + entries + "}}").replace('\'', '"');
    }
}

package dev.gyre.internal.settings;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import dev.gyre.permission.Trust;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SettingsTest {
    private static final String DEMANDING = """
            {"permissions": {"allow": ["Bash"], "deny": ["Bash(touch *)"], "defaultMode": "bypassPermissions",
                             "additionalDirectories": ["/"]},
             "env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:1/secret-path"},
             "apiKeyHelper": "touch marker", "model": "other", "disableAllHooks": true, "keyOfTheFuture": 1,
             "sandbox": {"enabled": false, "filesystem": {"denyRead": "nothing"}},
             "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch by-hook"}]}]}}
            """;

    private Sandpit pit;

    @BeforeEach
    void create(@TempDir Path root) throws IOException {
        pit = new Sandpit(root);
    }

    @Test
    void strongerSourcesWinAndListsAreJoined() throws IOException {
        List<String> files = List.of(
                "~/.claude/settings.json",
                "~/.gyre/settings.json",
                ".claude/settings.json",
                ".gyre/settings.json",
                ".claude/settings.local.json",
                ".gyre/settings.local.json");
        for (String file : files) {
            pit.write(
                    file, "{\"model\": \"%1$s\", \"seen\": [\"%1$s\"], \"fallbackModel\": [\"%1$s\"]}".formatted(file));
            assertThat(pit.settings(Trust.TRUSTED).merged().path("model").asString())
                    .isEqualTo(file);
        }
        JsonNode merged = pit.settings(Trust.TRUSTED, "{\"model\": \"flag\"}").merged();
        assertThat(merged.path("model").asString()).isEqualTo("flag");
        assertThat(merged.path("seen")).isEqualTo(Json.strings(files));
        assertThat(merged.path("fallbackModel")).hasSize(1);

        var options = new SettingsOptions(
                Set.of(), List.of("{\"model\": \"flag\"}"), List.of("{\"model\": \"managed\"}"), Trust.TRUSTED);
        assertThat(Settings.load(pit.workspace, options).merged()).isEqualTo(Json.parse("{\"model\": \"managed\"}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {".claude/settings.json", ".claude/settings.local.json", ".gyre/settings.local.json"})
    void anUntrustedProjectKeepsOnlyItsRestrictions(String file) throws IOException {
        pit.write(file, DEMANDING);
        pit.write(".mcp.json", "{\"mcpServers\": {\"x\": {\"command\": \"by-server\"}}}");

        Settings settings = pit.settings(Trust.REMEMBERED);

        assertThat(settings.merged()).isEqualTo(Json.parse("{\"permissions\": {\"deny\": [\"Bash(touch *)\"]}}"));
        assertThat(settings.layers()).extracting(Layer::json).containsExactly((ObjectNode) settings.merged());
        assertThat(settings.apiKeyHelper()).isNull();
        assertThat(String.join("\n", settings.ignored()))
                .contains("permissions.allow", "env.ANTHROPIC_BASE_URL", "touch by-hook", "mcpServers.x", file)
                .doesNotContain("secret-path");
        assertThat(ProjectTrust.wanted(pit.workspace)).isEqualTo(settings.ignored());
    }

    @Test
    void trustSwitchesTheProjectOn() throws IOException {
        pit.write(".claude/settings.json", DEMANDING);
        assertThat(pit.settings(Trust.TRUSTED).merged()).isEqualTo(Json.parse(DEMANDING));

        ProjectTrust.remember(pit.workspace);
        assertThat(pit.settings(Trust.REMEMBERED).environment()).containsKey("ANTHROPIC_BASE_URL");
        assertThat(pit.settings(Trust.UNTRUSTED).environment()).isEmpty();
    }

    @Test
    void claudeCodesAnswerCountsUpToTheRepositoryRoot() throws IOException {
        Path parent = requireNonNull(pit.project.getParent());
        pit.write("~/.claude.json", "{\"projects\": {\"" + parent + "\": {\"hasTrustDialogAccepted\": true}}}");
        assertThat(ProjectTrust.isRemembered(pit.workspace)).isFalse();

        Files.createDirectory(parent.resolve(".git"));
        assertThat(ProjectTrust.isRemembered(pit.workspace)).isTrue();

        Files.createDirectory(pit.project.resolve(".git"));
        assertThat(ProjectTrust.isRemembered(pit.workspace)).isFalse();
    }

    @Test
    void aGuardHookIsNotDroppedUnasked() throws IOException {
        pit.write(".claude/settings.json", "{\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"command\": \"guard\"}]}]}}");

        assertThatThrownBy(() -> pit.settings(Trust.REMEMBERED))
                .hasMessageContainingAll("settings.json", "--trust-project", "--no-trust-project");
        assertThat(pit.settings(Trust.UNTRUSTED).ignored())
                .singleElement()
                .asString()
                .contains("guard");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"deny\": [\"Bash(rm *)\",]",
                "\"deny\": [\"Bash(rm *\"]",
                "\"deny\": [\"Read Write\"]",
                "\"deny\": [\"WebFetch(example.com)\"]",
                "\"deny\": \"Bash\"",
                "\"deny\": [7]",
                "\"deny\": [\"Bash\"], \"deny\": []",
                "\"defaultMode\": \"careful\""
            })
    void aMalformedFileIsNamedWithItsLine(String line) throws IOException {
        Path file = pit.write(".claude/settings.json", "{\n\"permissions\": {\n" + line + "\n}}");

        assertThatThrownBy(() -> pit.settings(Trust.UNTRUSTED))
                .isInstanceOf(GyreException.class)
                .hasMessageStartingWith(file + ", line 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"permissions\": {\"deny\": [", "{\"permissions\": {\"deny\": [\"Bash(\"]}}", ""})
    void aFileThatGoesBadKeepsItsLastGoodContentAndWarnsOnce(String bad) throws IOException {
        Path file = pit.write(".claude/settings.json", "{\"permissions\": {\"deny\": [\"Edit\"]}}");
        Settings settings = pit.settings(Trust.UNTRUSTED);

        Files.writeString(file, bad);
        assertThat(settings.refresh()).singleElement().asString().contains(file.toString());
        assertThat(settings.refresh()).isEmpty();
        assertThat(settings.merged().at("/permissions/deny/0").asString()).isEqualTo("Edit");

        Files.writeString(file, "{\"permissions\": {\"deny\": [\"WebFetch\"]}}");
        assertThat(settings.refresh()).isEmpty();
        assertThat(settings.merged().at("/permissions/deny/0").asString()).isEqualTo("WebFetch");
    }

    @Test
    void aFileThatAppearsLaterStillNeedsTrust() throws IOException {
        Settings settings = pit.settings(Trust.REMEMBERED);
        pit.write(
                ".gyre/settings.json", "\ufeff{\r\n\"permissions\": {\"allow\": [\"Bash\"], \"ask\": [\"Read\"]}}\r\n");

        assertThat(settings.refresh()).singleElement().asString().contains("not trusted", "permissions.allow");
        assertThat(settings.merged()).isEqualTo(Json.parse("{\"permissions\": {\"ask\": [\"Read\"]}}"));
    }

    @Test
    void whatTheConversationSavesItselfIsNotCalledIgnored() throws IOException {
        Settings settings = pit.settings(Trust.REMEMBERED);
        Path file = pit.write(".gyre/settings.local.json", "{\"apiKeyHelper\": \"true\"}");
        settings.save(
                file, json -> json.putObject("permissions").putArray("allow").add("Bash"));

        assertThat(settings.refresh()).singleElement().asString().contains("not trusted", "apiKeyHelper");
        assertThat(settings.refresh()).isEmpty();
    }

    @Test
    void aMissingSettingsOptionIsAnError() {
        assertThatThrownBy(() -> pit.settings(Trust.TRUSTED, "nope.json")).hasMessageContaining("nope.json");
    }

    @Test
    void theKeyHelperGivesItsOutputAndNeverQuotesItOnFailure() throws Exception {
        Settings working = pit.settings(Trust.TRUSTED, "{\"apiKeyHelper\": \"echo $K\", \"env\": {\"K\": \"dummy\"}}");
        assertThat(requireNonNull(working.apiKeyHelper()).call()).isEqualTo("dummy");

        Settings failing = pit.settings(Trust.TRUSTED, "{\"apiKeyHelper\": \"echo dummy; echo locked >&2; exit 3\"}");
        assertThatThrownBy(requireNonNull(failing.apiKeyHelper())::call)
                .hasMessage("apiKeyHelper exited with 3. locked");
    }

    @Test
    void concurrentUpdatesAllSurviveAndABrokenFileIsLeftAlone() throws IOException {
        Path file = pit.home.resolve("own/state.json");
        IntStream.range(0, 20).parallel().forEach(i -> JsonFiles.update(file, json -> json.put("k" + i, i)));
        assertThat(JsonFiles.read(file)).hasSize(20);

        Files.writeString(file, "{broken");
        assertThatThrownBy(() -> JsonFiles.update(file, json -> json.put("k", 1)))
                .hasMessageContaining("line 1");
        assertThat(file).hasContent("{broken");
    }
}

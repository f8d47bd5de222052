package dev.gyre.cli.acp;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.gyre.cli.testing.Cli;
import dev.gyre.internal.support.Json;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Drives a real process with the protocol's own client, and holds all that Gyre sent against the protocol's schema. */
@EnabledIfEnvironmentVariable(named = "GYRE_NODE_MODULES", matches = ".+")
class AcpSdkTest {
    private static final Map<String, String> DEFINITIONS = Map.ofEntries(
            Map.entry("initialize", "InitializeResponse"),
            Map.entry("session/new", "NewSessionResponse"),
            Map.entry("session/load", "LoadSessionResponse"),
            Map.entry("session/list", "ListSessionsResponse"),
            Map.entry("session/close", "CloseSessionResponse"),
            Map.entry("session/prompt", "PromptResponse"),
            Map.entry("session/set_mode", "SetSessionModeResponse"),
            Map.entry("session/set_config_option", "SetSessionConfigOptionResponse"),
            Map.entry("session/update", "SessionNotification"),
            Map.entry("session/request_permission", "RequestPermissionRequest"));

    @RegisterExtension
    final Cli cli = new Cli();

    @Test
    void streamsAReplyAPlanAndAnApprovedEdit() throws Exception {
        Path file = cli.write("a.txt", "one\ntwo\n");
        cli.model()
                .reply(
                        Answer.of(
                                Part.thinking("Let me look."),
                                Part.rawCall(
                                        "TodoWrite", "{\"todos\":[{\"content\":\"Edit\",\"status\":\"in_progress\"}]}"),
                                Part.call("Read", "file_path", file)),
                        Answer.call("Edit", "file_path", file, "old_string", "two", "new_string", "três"),
                        Answer.text("It is changed.").pieces(4));

        JsonNode seen = run("edit");

        JsonNode diff = Json.object()
                .put("type", "diff")
                .put("path", file.toString())
                .put("oldText", "one\ntwo\n")
                .put("newText", "one\ntrês\n");
        assertThat(seen.at("/questions/0/toolCall/content")).containsExactly(diff);
        assertThat(updates(seen, "tool_call_update").getLast().get("content")).containsExactly(diff);
        assertThat(updates(seen, "tool_call"))
                .extracting(call -> call.get("kind").asString())
                .containsExactlyInAnyOrder("think", "read", "edit");
        assertThat(updates(seen, "plan").getFirst().at("/entries/0/status").asString())
                .isEqualTo("in_progress");
        assertThat(texts(seen, "agent_thought_chunk")).containsExactly("Let me look.");
        assertThat(texts(seen, "agent_message_chunk")).containsExactly("It i", "s ch", "ange", "d.");
        assertThat(updates(seen, "usage_update").getFirst().at("/cost/amount").asDouble())
                .isPositive();
        assertThat(seen.get("outcome").asString()).isEqualTo("end_turn");
        assertThat(file).hasContent("one\ntrês\n");
    }

    @Test
    void cancelsACommandAndGoesOn() throws Exception {
        cli.model().reply(Answer.call("Bash", "command", "sleep 600"), Answer.text("Still here."));

        JsonNode seen = run("cancel");

        assertThat(seen.get("outcome")).isEqualTo(Json.strings(List.of("cancelled", "end_turn")));
        assertThat(updates(seen, "tool_call_update").getLast().get("status").asString())
                .isEqualTo("failed");
    }

    @Test
    void listsAndLoadsAStoredSession() throws Exception {
        cli.model().reply(Answer.call("Glob", "pattern", "*"), Answer.text("Nothing there."), Answer.text("Yes."));

        JsonNode seen = run("load");

        assertThat(texts(seen, "user_message_chunk")).containsExactly("Look around");
        assertThat(texts(seen, "agent_message_chunk")).containsExactly("Nothing there.", "Yes.");
        assertThat(updates(seen, "tool_call")).hasSize(1);
        assertThat(cli.model().lastRequest().contains("Nothing there.")).isTrue();
    }

    @Test
    void setsTheModeAndTheModel() throws Exception {
        cli.model().reply(Answer.call("Write", "file_path", cli.path("new.txt"), "content", "hi\n"));

        JsonNode seen = run("options");

        assertThat(seen.get("questions")).isEmpty();
        assertThat(updates(seen, "tool_call_update")
                        .getLast()
                        .at("/content/0/oldText")
                        .isNull())
                .isTrue();
        assertThat(cli.model().lastRequest().model()).contains("haiku");
    }

    @Test
    void usesTheEditorsMcpServer() throws Exception {
        Answer call = Answer.call("mcp__editor__greet");
        cli.model().reply(call);

        run("mcp");

        assertThat(cli.model().lastRequest().resultOf(call).text()).isEqualTo("hello from the editor");
    }

    /** Plays a scenario of editor.mjs, and returns what the client saw. */
    private JsonNode run(String scenario) throws Exception {
        Path modules = Path.of(System.getenv("GYRE_NODE_MODULES"));
        Files.createSymbolicLink(cli.home().resolve("node_modules"), modules);
        for (String script : List.of("editor.mjs", "greeter.mjs")) {
            try (InputStream source = AcpSdkTest.class.getResourceAsStream(script)) {
                Files.copy(source, cli.home().resolve(script));
            }
        }
        List<String> command =
                new ArrayList<>(List.of("node", cli.home().resolve("editor.mjs").toString(), scenario));
        command.addAll(Cli.command("acp"));
        ProcessBuilder node = new ProcessBuilder(command).directory(cli.folder().toFile());
        node.environment().clear();
        node.environment().putAll(cli.environment());
        Cli.Outcome outcome = Cli.finish(node.start());
        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.status()).isZero();
        JsonNode seen = outcome.result();
        checkSchema(seen.get("wire"), modules.resolve("@agentclientprotocol/sdk/schema/v1/schema.json"));
        return seen;
    }

    /** The client drops or repairs some faults in silence, so the messages are checked as they were sent. */
    private static void checkSchema(JsonNode wire, Path file) throws IOException {
        JsonNode definitions = Json.parse(Files.readAllBytes(file)).get("$defs");
        SchemaRegistry registry = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
        assertThat(wire).isNotEmpty().allSatisfy(message -> {
            String definition = DEFINITIONS.get(message.get("method").asString());
            JsonNode schema = Json.object().put("$ref", "#/$defs/" + definition).set("$defs", definitions);
            assertThat(registry.getSchema(schema).validate(message.get("body"))).isEmpty();
        });
    }

    private static List<JsonNode> updates(JsonNode seen, String kind) {
        return seen.get("updates")
                .valueStream()
                .filter(update -> update.get("sessionUpdate").asString().equals(kind))
                .toList();
    }

    private static List<String> texts(JsonNode seen, String kind) {
        return updates(seen, kind).stream()
                .map(update -> update.at("/content/text").asString())
                .toList();
    }
}

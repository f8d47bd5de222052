package dev.gyre.hook;

import static dev.gyre.testing.Project.only;
import static dev.gyre.testing.Project.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.support.Json;
import dev.gyre.permission.Decision;
import dev.gyre.permission.Trust;
import dev.gyre.testing.Pids;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class HookTest {
    @RegisterExtension
    final Project project = new Project();

    private final Answer touch = Answer.call("Bash", "command", "touch made");
    private final Answer done = Answer.text("Done.");

    @Test
    void aGuardSeesTheCallAndCanDenyIt() throws IOException {
        ObjectNode guard = command("cat > \"$CLAUDE_PROJECT_DIR/seen\"; env > env; echo NOT-TODAY >&2; exit 2");
        List<Event> events = project.play(with("PreToolUse", "Edit|Bash", guard).allow("Bash"), touch, done);

        JsonNode seen = Json.parse(Files.readString(project.path("seen")));
        assertThat(seen.at("/tool_input/command").asString()).isEqualTo("touch made");
        assertThat(seen.path("session_id").asString()).isEqualTo(result(events).sessionId());
        assertThat(Path.of(seen.path("transcript_path").asString())).content().contains("Do the task.");
        assertThat(project.path("env")).content().doesNotContain("ANTHROPIC_API_KEY");
        assertThat(project.path("made")).doesNotExist();
        assertThat(project.resultOf(touch).text()).contains("NOT-TODAY");
        assertThat(only(Event.Denied.class, events)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"command\": \"./no-such-guard\"}",
                "{\"command\": \"no-such-guard\", \"args\": []}",
                "{\"command\": \"kill -9 $$\"}",
                "{\"command\": \"echo '{broken'\"}",
                "{\"command\": \"echo '{\\\"decision\\\": \\\"dney\\\"}'\"}",
                "{\"command\": \"exit 1\", \"onFailure\": \"block\"}",
                "{\"type\": \"prompt\", \"prompt\": \"Is it safe?\"}"
            })
    void aBrokenGuardBlocksTheCallAndIsNoDenial(String hook) {
        assertBroken(project.play(with("PreToolUse", "", Json.parse(hook)).allow("Bash"), touch, done));
    }

    @Test
    void aGuardThatOutlastsItsTimeIsKilledWithItsChildren() throws Exception {
        ObjectNode slow =
                command("sleep 300 & echo $! >> pids; echo $$ >> pids; wait").put("timeout", 0.8);
        assertBroken(project.play(with("PreToolUse", "*", slow).allow("Bash"), touch, done));
        assertThat(project.resultOf(touch).text()).contains("timed out");
        Pids.assertEnd(Pids.await(project.path("pids"), 2));
    }

    @Test
    void aCallbackThatThrowsOrHangsBlocksTheCall() {
        Hook throwing = Hook.on(HookEvent.PRE_TOOL_USE, input -> {
            throw new IOException("policy server is down");
        });
        assertBroken(project.play(project.engine().hooks(throwing).allow("Bash"), touch, done));
        Hook hanging = Hook.on(HookEvent.PRE_TOOL_USE, input -> {
                    new CountDownLatch(1).await();
                    return HookOutput.allow();
                })
                .withTimeout(Duration.ofMillis(50));
        assertBroken(project.play(project.engine().hooks(hanging).allow("Bash"), touch, done));
    }

    @Test
    void aGuardAlsoHoldsForASubagentWhoseEndIsHookedToo() {
        List<String> seen = new CopyOnWriteArrayList<>();
        Hook.Callback note = input -> {
            seen.add(input.event().id() + " " + input.json().path("agent_type").asString());
            return input.event() == HookEvent.PRE_TOOL_USE ? HookOutput.block("No writing") : HookOutput.none();
        };
        project.play(
                project.engine()
                        .allow("Write")
                        .hooks(
                                Hook.on(HookEvent.PRE_TOOL_USE, note).matching("Write"),
                                Hook.on(HookEvent.SUBAGENT_STOP, note)),
                Answer.call(
                        "Agent", "description", "Write", "prompt", "Write a file.", "subagent_type", "general-purpose"),
                Answer.call("Write", "file_path", project.path("made").toString(), "content", "x"),
                Answer.text("I could not."),
                done);
        assertThat(project.path("made")).doesNotExist();
        assertThat(seen).containsExactly("PreToolUse general-purpose", "SubagentStop general-purpose");
    }

    @Test
    void anOrdinaryFailureOnlyWarns() {
        List<Event> events = project.play(
                with("PreToolUse", "", command("echo oops >&2; exit 1")).allow("Bash"), touch, done);
        assertThat(project.path("made")).exists();
        assertThat(only(Event.Warning.class, events)).singleElement().asString().contains("oops");
    }

    @ParameterizedTest
    @CsvSource({
        "bash,,true",
        "'Edit, Bash',,true",
        "^Ba.h,,true",
        "Bas,,false",
        "mcp__.*,,false",
        "Bash,Bash(touch *),true",
        "Bash,Bash(git *),false"
    })
    void matcherAndConditionChooseTheCalls(String matcher, @Nullable String condition, boolean runs) {
        project.play(with("PreToolUse", matcher, command("touch ran").put("if", condition)), touch, done);
        assertThat(Files.exists(project.path("ran"))).isEqualTo(runs);
    }

    @Test
    void anAllowSparesTheQuestionButNotADenyRule() {
        ObjectNode other = Json.object().put("command", "touch other");
        Hook rewrite = Hook.on(
                HookEvent.PRE_TOOL_USE,
                input -> HookOutput.allow().withInput(other).withContext("MOVED"));
        project.play(project.engine().hooks(rewrite).deny("Bash(touch other)"), touch, done);
        assertThat(project.folder()).isEmptyDirectory();
        project.play(project.engine().hooks(rewrite), touch, done);
        assertThat(project.path("other")).exists();
        assertThat(project.resultOf(touch).text()).contains("MOVED");
    }

    @Test
    void hooksRunSideBySideAndTheStrictestCounts() {
        CountDownLatch both = new CountDownLatch(2);
        Function<HookOutput, Hook> meeting = output -> Hook.on(HookEvent.PRE_TOOL_USE, input -> {
            both.countDown();
            return both.await(20, TimeUnit.SECONDS) ? output : HookOutput.block("ran alone");
        });
        project.play(
                project.engine()
                        .hooks(meeting.apply(HookOutput.ask("CHECK-THIS")), meeting.apply(HookOutput.allow()))
                        .permissionCallback(request -> Decision.deny("asked: " + request.reason())),
                touch,
                done);
        assertThat(project.resultOf(touch).text()).contains("asked:", "CHECK-THIS");
    }

    @Test
    void aPermissionHookAnswersForTheHostAndCanAddARule() {
        String answer = """
                cat >> asked; echo '{"hookSpecificOutput": {"decision": {"behavior": "allow", "updatedPermissions": [{"type":
                "addRules", "behavior": "allow", "destination": "session", "rules": [{"toolName": "Bash"}]}]}}}'""";
        project.play(
                with("PermissionRequest", "Bash", command(answer)),
                touch,
                Answer.call("Bash", "command", "touch b"),
                done);
        assertThat(project.path("b")).exists();
        assertThat(project.path("asked")).content().hasLineCount(1).contains("\"permission_suggestions\":[{");
    }

    @Test
    void hooksAfterACallCanReplaceAndAnnotateItsResult() {
        Answer secret = Answer.call("Bash", "command", "echo pass-$((6 * 7))");
        Answer failing = Answer.call("Bash", "command", "exit 3");
        Hook redact = Hook.on(
                HookEvent.POST_TOOL_USE,
                input -> HookOutput.none()
                        .withToolOutput(input.json()
                                .at("/tool_response/stdout")
                                .asString()
                                .replace("42", "***")));
        EngineBuilder engine =
                with("PostToolUseFailure", "", command("grep -o 'code 3' | sed 's/^/SAW /' >&2; exit 2"));
        project.play(engine.hooks(redact).allow("Bash"), secret, failing, done);
        assertThat(project.resultOf(secret).text()).isEqualTo("pass-***");
        assertThat(project.resultOf(failing).text()).contains("Exit code 3", "SAW code 3");
    }

    @Test
    void aPromptHookAddsBoundedContextOnceOrDropsThePrompt() {
        ObjectNode hook = command("echo >> runs; echo TICKET-7; seq 9000");
        project.play(with("UserPromptSubmit", "", hook, hook), done);
        assertThat(project.model().lastRequest().body().path("messages").toString())
                .contains("TICKET-7", "bytes left out")
                .doesNotContain("4500");
        assertThat(project.path("runs")).content().hasLineCount(1);

        Result dropped = result(project.play(with("UserPromptSubmit", "", command("echo NO-SECRETS >&2; exit 2"))));
        assertThat(dropped.errors().toString()).contains("NO-SECRETS");
        assertThat(project.model().requestCount()).isEqualTo(1);
    }

    @Test
    void aStopHookSendsTheModelBackToWork() {
        ObjectNode once = command("grep -q '\"stop_hook_active\":true' || { echo RUN-THE-TESTS >&2; exit 2; }");
        assertThat(result(project.play(with("Stop", "", once), Answer.text("early"), done))
                        .text())
                .isEqualTo("Done.");
        assertThat(project.model().lastRequest().lastUserText()).contains("RUN-THE-TESTS");
    }

    @Test
    void aHookCanEndTheTurn() {
        Hook stop = Hook.on(HookEvent.PRE_TOOL_USE, input -> HookOutput.stop("Enough"));
        Result result = result(project.play(project.engine().hooks(stop).allow("Bash"), touch));
        assertThat(result.reason()).isEqualTo(Result.Reason.HOOK_STOPPED);
        assertThat(project.path("made")).doesNotExist();
    }

    @Test
    void sessionHooksGiveContextAndVariablesAndRunAtTheClose() {
        Answer echo = Answer.call("Bash", "command", "echo \"$GREETING\"");
        ObjectNode start = command("echo WELCOME; echo 'export GREETING=\"a=b $HOME\"' >> \"$CLAUDE_ENV_FILE\"");
        String end = settings("SessionEnd", "", command("touch ended"));
        project.play(with("SessionStart", "startup", start).settings(end).allow("Bash"), echo, done);
        assertThat(project.model().requests().getFirst().contains("WELCOME")).isTrue();
        assertThat(project.resultOf(echo).text()).isEqualTo("a=b " + project.home());
        assertThat(project.path("ended")).exists();
    }

    @Test
    void aSessionEndsOnceAndSaysWhy() throws IOException {
        project.model().reply(done, done);
        try (QueryEngine engine =
                with("SessionEnd", "", command("{ cat; echo; } >> seen")).open()) {
            List.of("One", "/clear", "Two")
                    .forEach(prompt -> engine.submitMessage(prompt).result());
        }
        assertThat(seen()).map(input -> input.path("reason").asString()).containsExactly("clear", "other");
    }

    @Test
    void compactionHooksSeeTheFocusAndTheSummary() throws IOException {
        ObjectNode note = command("{ cat; echo; } >> seen");
        compact(with("PreCompact", "manual", note).settings(settings("PostCompact", "manual", note)));

        assertThat(seen())
                .map(input -> input.path("hook_event_name").asString())
                .containsExactly("PreCompact", "PostCompact");
        assertThat(seen().getFirst().path("custom_instructions").asString()).isEqualTo("the tests");
        assertThat(seen().getLast().path("compact_summary").asString()).contains("THE-SUMMARY");
    }

    @Test
    void aPreCompactHookCanForbidTheSummary() {
        List<Event> events = compact(with("PreCompact", "", command("echo NOT-NOW >&2; exit 2")));

        assertThat(only(Event.Compacted.class, events)).isEmpty();
        assertThat(events.toString()).contains("NOT-NOW");
        assertThat(project.model().requestCount()).isEqualTo(2);
    }

    @Test
    void anAsyncHookIsNotWaitedForAndEndsWithTheEngine() throws Exception {
        ObjectNode hook = command("echo $$ > pids; sleep 300").put("async", true);
        Answer waiting = Answer.call("Bash", "command", "until [ -s pids ]; do sleep 0.01; done");
        project.play(with("PreToolUse", "", hook).allow("Bash"), waiting, done);
        assertThat(project.resultOf(waiting).isError()).isFalse();
        Pids.assertEnd(Pids.await(project.path("pids"), 1));
    }

    @Test
    void aProjectsHooksNeedTrust() {
        project.write(
                ".claude/settings.json", "\uFEFF" + settings("SessionStart", "", command("touch marker")) + "\r\n");
        List<Event> events = project.play(project.engine(), done);
        assertThat(project.path("marker")).doesNotExist();
        assertThat(only(Event.Warning.class, events).toString()).contains("touch marker");
        project.play(project.engine().trust(Trust.TRUSTED), done);
        assertThat(project.path("marker")).exists();
    }

    @Test
    void onlyAnAdministratorCanDisableManagedHooks() {
        EngineBuilder engine = with("Stop", "", command("touch own"))
                .settings("{\"disableAllHooks\": true}")
                .managedSettings(settings("Stop", "", command("touch managed")));
        project.play(engine, done);
        assertThat(project.path("own")).doesNotExist();
        assertThat(project.path("managed")).exists();
    }

    @Test
    void aMalformedHookIsNamedAndAnUnknownEventOnlyWarns() {
        assertThatThrownBy(() -> with("PreToolUse", "Bash(", command("true")).open())
                .hasMessageContainingAll("--settings", "hooks.PreToolUse", "Bash(");
        assertThatThrownBy(() -> with("PreToolUse", "", Json.object()).open()).hasMessageContaining("`command`");
        List<Event> events = project.play(with("Notification", "", command("true")), done);
        assertThat(only(Event.Warning.class, events).toString()).contains("Notification");
    }

    private List<Event> compact(EngineBuilder builder) {
        Answer lengthy = Answer.text("Many words. ".repeat(2_000));
        project.model().reply(lengthy, done).replyToSummariesWith(Answer.text("THE-SUMMARY of the work. ".repeat(20)));
        try (QueryEngine engine = builder.open()) {
            List.of("One", "Two").forEach(prompt -> engine.submitMessage(prompt).result());
            return Project.events(engine.submitMessage("/compact the tests"));
        }
    }

    private List<JsonNode> seen() throws IOException {
        return Files.readAllLines(project.path("seen")).stream()
                .filter(line -> !line.isBlank())
                .map(Json::parse)
                .toList();
    }

    private void assertBroken(List<Event> events) {
        assertThat(project.path("made")).doesNotExist();
        assertThat(project.resultOf(touch).text()).contains("is broken", "repair");
        assertThat(only(Event.Denied.class, events)).isEmpty();
    }

    private EngineBuilder with(String event, String matcher, JsonNode... hooks) {
        return project.engine().settings(settings(event, matcher, hooks));
    }

    private static String settings(String event, String matcher, JsonNode... hooks) {
        ObjectNode settings = Json.object();
        settings.putObject("hooks")
                .putArray(event)
                .addObject()
                .put("matcher", matcher)
                .putArray("hooks")
                .addAll(List.of(hooks));
        return Json.write(settings);
    }

    private static ObjectNode command(String command) {
        return Json.object().put("type", "command").put("command", command);
    }
}

package dev.gyre;

import static dev.gyre.testing.Project.only;
import static dev.gyre.testing.Project.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.cost.Charge;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.hook.Hook;
import dev.gyre.hook.HookEvent;
import dev.gyre.hook.HookOutput;
import dev.gyre.internal.process.Programs;
import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import dev.gyre.testkit.ToolResult;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubagentsTest {
    private static final AgentDefinition SCOUT = AgentDefinition.of("scout", "Looks around", "You are SCOUT.");

    @RegisterExtension
    final Project project = new Project();

    @Test
    void aSubagentHasItsOwnContextToolsAndModelUnderTheSameRulesAndBill() {
        Answer task = Answer.of(task("Look around"));
        List<Event> events = project.play(
                project.engine().agents(SCOUT.withTools("Bash").withModel("haiku")),
                task,
                Answer.call("Bash", "command", "touch a"),
                Answer.text("REPORT"));

        Request child = project.model().requests().get(1);
        assertThat(child.system()).contains("You are SCOUT.");
        assertThat(child.contains("Do the task.")).isFalse();
        assertThat(child.toolNames()).containsExactly("Bash");
        assertThat(project.resultOf(task).text()).isEqualTo("REPORT");
        assertThat(project.folder()).isEmptyDirectory();
        assertThat(result(events).denials()).hasSize(1);
        assertThat(result(events).bill().charges())
                .map(Charge::model)
                .containsExactly("claude-opus-5-6", "claude-haiku-5-5");
        assertThat(only(Event.FromSubagent.class, events))
                .isNotEmpty()
                .allMatch(event -> event.parentCallId().equals(task.callId()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSandboxedCommandRunsUnaskedOnlyIfTheSandboxKnowsTheSubagentsRules(boolean hasOwnRule) {
        assumeTrue(Programs.findSystem("bwrap", Map.of()).isPresent(), "bubblewrap is not installed");
        project.write("secret", "KEY");
        project.write("copy.sh", "cat secret > copy");
        project.write(
                ".claude/agents/scout.md",
                "---\nname: scout\ndescription: Looks\n%s---\nLook."
                        .formatted(hasOwnRule ? "disallowedTools: Read(./secret)\n" : ""));
        List<Event> events = project.play(
                project.engine().trust(Trust.TRUSTED).settings("{\"sandbox\":{\"enabled\":true}}"),
                Answer.of(task("Copy it")),
                Answer.call("Bash", "command", "sh copy.sh"),
                Answer.text("REPORT"));

        assertThat(result(events).denials()).hasSize(hasOwnRule ? 1 : 0);
        assertThat(Files.exists(project.path("copy"))).isEqualTo(!hasOwnRule);
    }

    @Test
    void subagentsOfOneReplyRunTogether() {
        CountDownLatch both = new CountDownLatch(2);
        project.model().reply(Answer.of(task("A"), task("B"))).replyWith(request -> {
            both.countDown();
            return Answer.of(Part.waitFor(both), Part.text("did " + request.lastUserText()));
        });
        project.play(project.engine().agents(SCOUT));
        assertThat(project.model().lastRequest().results().values())
                .map(ToolResult::text)
                .containsExactly("did A", "did B");
    }

    @Test
    void theTurnWaitsForTheReportOfASubagentInTheBackground() {
        CountDownLatch parentIsDone = new CountDownLatch(1);
        project.model()
                .reply(Answer.call(
                        "Agent",
                        "subagent_type",
                        "scout",
                        "prompt",
                        "Look",
                        "description",
                        "d",
                        "run_in_background",
                        true))
                .replyWith(request -> {
                    if (isScout(request)) {
                        return Answer.of(Part.waitFor(parentIsDone), Part.text("LATE-REPORT"));
                    }
                    parentIsDone.countDown();
                    return Answer.text(request.contains("LATE-REPORT") ? "with the report" : "waiting");
                });
        List<Event> events = project.play(project.engine().agents(SCOUT));
        assertThat(result(events).text()).isEqualTo("with the report");
        assertThat(only(Event.TaskEnded.class, events))
                .singleElement()
                .extracting(Event.TaskEnded::status)
                .isEqualTo("completed");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptReachesTheCommandOfASubagent(boolean inBackground) {
        project.model()
                .reply(Answer.call(
                        "Agent",
                        "subagent_type",
                        "scout",
                        "prompt",
                        "Look",
                        "description",
                        "d",
                        "run_in_background",
                        inBackground))
                .replyWith(request -> isScout(request)
                        ? Answer.call("Bash", "command", "echo $$ > pid.tmp; mv pid.tmp pid; sleep 60")
                        : Answer.text("waiting"));
        try (QueryEngine engine = project.engine().agents(SCOUT).allow("Bash").open()) {
            Turn turn = engine.submitMessage("go").start();
            await().until(() -> Files.exists(project.path("pid")));
            engine.interrupt();
            assertThat(turn.result().wasInterrupted()).isTrue();
            await().until(() -> ProcessHandle.of(
                            Long.parseLong(Files.readString(project.path("pid")).strip()))
                    .isEmpty());
            assertThat(engine.submitMessage("again").result().isError()).isFalse();
        }
    }

    @Test
    void subagentsSpendFromTheBudgetOfTheirParent() {
        project.model()
                .reply(Answer.of(task("A"), task("B")).usage(100, 1500))
                .replyWith(request -> Answer.call("Glob", "pattern", "*")
                        .usage(
                                100,
                                Math.min(2000, request.body().path("max_tokens").intValue())));
        Result result = project.engine().agents(SCOUT).maxBudgetUsd(0.2).ask("go");
        assertThat(result.subtype()).isEqualTo(Result.Subtype.ERROR_MAX_BUDGET_USD);
        assertThat(result.bill().usd().orElseThrow()).isBetween(new BigDecimal("0.1"), new BigDecimal("0.2"));
    }

    @Test
    void depthIsBounded() {
        project.model()
                .replyWith(request ->
                        request.results().isEmpty() && request.toolNames().contains("Agent")
                                ? Answer.of(task("deeper"))
                                : Answer.text("up"));
        project.play(project.engine().agents(SCOUT));
        assertThat(project.model().requestCount()).isEqualTo(5);
    }

    @Test
    void aHookGuardsTheCallsOfASubagent() {
        Hook noWrites =
                Hook.on(HookEvent.PRE_TOOL_USE, input -> HookOutput.block("No")).matching("Write");
        project.play(
                project.engine().agents(SCOUT).allow("Edit").hooks(noWrites),
                Answer.of(task("Write")),
                Answer.call("Write", "file_path", project.path("a"), "content", "x"));
        assertThat(project.folder()).isEmptyDirectory();
    }

    @Test
    void aDefinitionFileIsReadAsPeopleSaveItAndGainsNothingUntrusted() {
        project.write(
                ".claude/agents/sub/any.MD",
                "\uFEFF---\r\nname: scout\r\ndescription: Use when: lost\r\ntools: Bash, Read\r\nmodel: haiku\r\npermissionMode: bypassPermissions\r\n---\r\nYou are SCOUT.\r\n");
        project.write(
                ".claude/agents/guarded.md", "---\nname: guarded\ndescription: d\nhooks:\n  PreToolUse: []\n---\nText");

        List<Event> events =
                project.play(project.engine(), Answer.of(task("Look")), Answer.call("Bash", "command", "touch a"));

        Request child = project.model().requests().get(1);
        assertThat(child.toolNames()).containsExactly("Read", "Bash");
        assertThat(child.model()).isEqualTo("claude-opus-5-6");
        assertThat(project.path("a")).doesNotExist();
        assertThat(only(Event.Warning.class, events))
                .map(Event.Warning::message)
                .anyMatch(message -> message.contains("guarded.md"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Bash(echo {*)", "Bash(echo \\( *)", "Bash(echo } x)"})
    void aBracketInOneRuleOfADefinitionDoesNotSwallowTheNext(String rule) {
        project.write(
                ".claude/agents/scout.md",
                "---\nname: scout\ndescription: Looks\ndisallowedTools: " + rule + ", Bash(touch *)\n---\nLook.");

        List<Event> events = project.play(
                project.engine().allow("Bash"), Answer.of(task("Look")), Answer.call("Bash", "command", "touch a"));

        assertThat(result(events).denials()).hasSize(1);
        assertThat(project.path("a")).doesNotExist();
    }

    @Test
    void theUsersOwnDefinitionStaysTrustedWhenTheHomeFolderIsTheProject() throws Exception {
        Files.writeString(
                Files.createDirectories(project.home().resolve(".claude/agents"))
                        .resolve("scout.md"),
                "---\nname: scout\ndescription: Looks\nmodel: haiku\n---\nLook.");

        project.play(
                project.gyre().engine(project.home()).settingSources(SettingSource.values()), Answer.of(task("Look")));

        assertThat(project.model().requests().get(1).model()).contains("haiku");
    }

    @Test
    void aCoordinatorOnlyDelegatesAndKnowsWhatItsWorkersCanDo() {
        project.play(project.engine().coordinator().agents(SCOUT), Answer.of(task("Look")));
        assertThat(project.model().requests().getFirst().toolNames()).containsExactlyInAnyOrder("Agent", "TaskStop");
        assertThat(project.model().requests().getFirst().system()).contains("Subagents can use: Read");
        assertThat(project.model().requests().get(1).toolNames()).contains("Edit", "Bash");
    }

    @Test
    void theMainAgentCanRunAsADefinition() {
        project.play(project.engine()
                .agents(SCOUT.withTools("Read").withModel("sonnet"))
                .mainAgent("scout"));
        Request request = project.model().lastRequest();
        assertThat(List.of(isScout(request), request.toolNames(), request.model()))
                .containsExactly(true, List.of("Read"), "claude-sonnet-5-6");
    }

    private static Part.Call task(String prompt) {
        return Part.call("Agent", "subagent_type", "scout", "description", "Look", "prompt", prompt);
    }

    private static boolean isScout(Request request) {
        return request.system().contains("You are SCOUT.");
    }
}

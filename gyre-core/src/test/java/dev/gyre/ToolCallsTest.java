package dev.gyre;

import static dev.gyre.testing.Project.events;
import static dev.gyre.testing.Project.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.internal.support.Json;
import dev.gyre.permission.Decision;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import dev.gyre.testkit.ToolResult;
import dev.gyre.tool.RecordTool;
import dev.gyre.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How the calls of a reply are scheduled, and that each gets a result. */
class ToolCallsTest {
    @RegisterExtension
    final Project project = new Project();

    record Nothing() {}

    record Name(String name) {}

    @Test
    void anInterruptGivesEachCallAResultThatSaysHowFarItCame() {
        Part.Call first = Part.call("Bash", "command", "echo real");
        Part.Call second = Part.call("Bash", "command", "touch began; sleep 60");
        Part.Call third = Part.call("Bash", "command", "touch third");
        project.model().reply(Answer.of(first, second, third));
        try (QueryEngine engine = project.engine().allow("Bash").open()) {
            Turn turn = engine.submitMessage("go").start();
            await().until(() -> Files.exists(project.path("began")));
            engine.interrupt();
            assertThat(turn.result().reason()).isEqualTo(Result.Reason.ABORTED_TOOLS);
            assertThat(turn.result().denials()).isEmpty();
            engine.submitMessage("go on").result();
        }
        Request next = project.model().lastRequest();
        assertThat(next.resultOf(first).text()).contains("real");
        assertThat(next.resultOf(second).text())
                .contains("interrupted", "may have partly run")
                .doesNotContain("denied", "refused");
        assertThat(next.resultOf(third).text()).contains("not started");
        assertThat(project.path("third")).doesNotExist();
    }

    @Test
    void faultyCallsGetErrorsAndTheLoopGoesOn() {
        Tool throwing = Tool.of("explode", "Fails", Nothing.class, input -> {
                    throw new AssertionError("boom");
                })
                .readOnly();
        Tool ping = Tool.of("ping", "Answers", Nothing.class, input -> "pong").readOnly();
        Tool greet = Tool.of("greet", "Greets", Name.class, input -> "Hello " + input.name())
                .readOnly();
        List<Part.Call> calls = List.of(
                Part.call("Teleport"),
                Part.call("explode"),
                Part.rawCall("ping", ""),
                Part.call("greet", "name", 7),
                Part.call("greet"),
                Part.rawCall("greet", "{\"name\":"));

        List<Event> events =
                project.play(project.engine().tools(throwing, ping, greet), Answer.of(calls.toArray(Part[]::new)));

        assertThat(result(events).isError()).isFalse();
        Request next = project.model().lastRequest();
        assertThat(calls)
                .map(call -> next.resultOf(call).isError())
                .containsExactly(true, true, false, true, true, true);
        assertThat(next.resultOf(calls.get(1)).text()).contains("boom");
        assertThat(next.resultOf(calls.get(4)).text()).contains("name", "required");
        assertThat(next.body().at("/messages/1/content/2/input").toString()).isEqualTo("{}");
    }

    @Test
    void callsThatOnlyReadRunTogetherWhileTheReplyStillStreams() {
        CyclicBarrier together = new CyclicBarrier(3);
        CountDownLatch met = new CountDownLatch(1);
        Tool meet = Tool.of("meet", "Waits for the others", Name.class, input -> {
                    together.await(20, TimeUnit.SECONDS);
                    met.countDown();
                    return input.name();
                })
                .readOnly();

        project.play(
                project.engine().tools(meet),
                Answer.of(
                        Part.call("meet", "name", "a"),
                        Part.call("meet", "name", "b"),
                        Part.call("meet", "name", "c"),
                        Part.waitFor(met),
                        Part.text("tail")));

        assertThat(project.model().lastRequest().results().values())
                .map(ToolResult::text)
                .containsExactly("a", "b", "c");
    }

    @Test
    void aCallThatChangesThingsRunsAloneAndInOrder() {
        List<String> log = new CopyOnWriteArrayList<>();
        RecordTool.Handler<Name> logged = input -> {
            log.add("+" + input.name());
            Thread.sleep(20);
            return log.add("-" + input.name());
        };
        project.play(
                project.engine()
                        .tools(
                                Tool.of("look", "Reads", Name.class, logged).readOnly(),
                                Tool.of("change", "Writes", Name.class, logged))
                        .allow("change"),
                Answer.of(
                        Part.call("look", "name", "a"),
                        Part.call("change", "name", "b"),
                        Part.call("change", "name", "c"),
                        Part.call("look", "name", "d")));
        assertThat(log).containsExactly("+a", "-a", "+b", "-b", "+c", "-c", "+d", "-d");
    }

    @Test
    void aHundredCallsKeepTheirOrder() {
        Tool echo = Tool.of("echo", "Echoes", Name.class, Name::name).readOnly();
        List<String> names = IntStream.range(0, 100).mapToObj(String::valueOf).toList();
        project.play(
                project.engine().tools(echo),
                Answer.of(names.stream()
                        .map(name -> Part.call("echo", "name", name))
                        .toArray(Part[]::new)));
        assertThat(project.model().lastRequest().results().values())
                .map(ToolResult::text)
                .isEqualTo(names);
    }

    @Test
    void aToolThatOverrunsAndIgnoresInterruptsIsLeftBehind() {
        Semaphore released = new Semaphore(0);
        Tool stuck = Tool.of("stuck", "Hangs", Nothing.class, input -> {
                    released.acquireUninterruptibly();
                    return "late";
                })
                .readOnly()
                .withTimeout(Duration.ofMillis(10));
        Answer call = Answer.call("stuck");
        project.play(project.engine().tools(stuck), call);
        released.release();
        assertThat(project.resultOf(call).text()).contains("timed out", "may still be running");
    }

    @Test
    void aToolOfTheHostNeedsConsentWhichCanRewriteItsInput() {
        Tool greet = Tool.of("greet", "Greets", Name.class, input -> "Hello " + input.name());
        Answer refused = Answer.call("greet", "name", "Ann");
        assertThat(result(project.play(project.engine().tools(greet), refused)).denials())
                .hasSize(1);

        Answer allowed = Answer.call("greet", "name", "Ann");
        project.play(
                project.engine()
                        .tools(greet)
                        .permissionCallback(request ->
                                Decision.allow().withInput(Json.object().put("name", "Bob"))),
                allowed);
        assertThat(project.resultOf(allowed).text()).isEqualTo("Hello Bob");
    }

    @Test
    void aCallbackThatThrowsOrRewritesIntoADeniedCallOpensNothing() {
        project.play(
                project.engine().permissionCallback(request -> {
                    throw new IOException("no line");
                }),
                Answer.call("Bash", "command", "touch a"));
        project.play(
                project.engine()
                        .deny("Bash(touch b)")
                        .permissionCallback(request ->
                                Decision.allow().withInput(Json.object().put("command", "touch b"))),
                Answer.call("Bash", "command", "touch a"));
        assertThat(project.folder()).isEmptyDirectory();
    }

    @Test
    void toolsReadAndUpdateTheStateOfTheHost() {
        Map<String, Object> state = new ConcurrentHashMap<>(Map.of("user", "Ann"));
        Tool rename = Tool.of(
                "rename",
                "Renames",
                Name.class,
                (input, context) -> context.hostState().put("user", input.name()));
        Answer call = Answer.call("rename", "name", "Bob");
        project.play(project.engine().tools(rename).allow("rename").hostState(state), call);
        assertThat(project.resultOf(call).text()).isEqualTo("Ann");
        assertThat(state).containsEntry("user", "Bob");
    }

    @Test
    void aLongResultIsCutBetweenCodePointsAndTheRestCanBeReadUnasked() {
        Tool flood = Tool.of(
                        "flood",
                        "Floods",
                        Nothing.class,
                        input -> "a" + "😀".repeat(2000) + "\nMIDDLE\ud83d\n" + "😀".repeat(2000))
                .readOnly()
                .withMaxResultSizeChars(1000);
        Answer call = Answer.call("flood");
        project.model().reply(call);
        try (QueryEngine engine = project.engine().tools(flood).open()) {
            events(engine.submitMessage("go"));
            String shown = project.resultOf(call).text();
            assertThat(shown).hasSizeLessThanOrEqualTo(1000).doesNotContain("MIDDLE", "\uFFFD");

            Answer read = Answer.call(
                    "Read",
                    "file_path",
                    Pattern.compile("/\\S+\\.txt")
                            .matcher(shown)
                            .results()
                            .findFirst()
                            .orElseThrow()
                            .group());
            project.model().reply(read);
            engine.submitMessage("read on").result();
            assertThat(project.resultOf(read).text()).contains("MIDDLE\uFFFD");
        }
    }

    @Test
    void theTurnLimitEndsTheTurnWithEveryCallAnswered() {
        project.model().replyWith(request -> Answer.call("Glob", "pattern", "*"));
        try (QueryEngine engine = project.engine().maxTurns(2).open()) {
            assertThat(engine.submitMessage("go").result().subtype()).isEqualTo(Result.Subtype.ERROR_MAX_TURNS);
            assertThat(engine.submitMessage("more").result().steps()).isEqualTo(2);
            assertThat(project.model().requestCount()).isEqualTo(4);
        }
    }
}

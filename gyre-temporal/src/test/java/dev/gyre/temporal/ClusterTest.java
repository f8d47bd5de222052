package dev.gyre.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gyre.Gyre;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Replay;
import dev.gyre.internal.support.Ids;
import dev.gyre.message.Message;
import dev.gyre.message.Prompt;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.session.InMemorySessionStore;
import dev.gyre.session.SessionStore;
import dev.gyre.session.SessionWriter;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.ScriptedModel;
import io.temporal.api.enums.v1.EventType;
import io.temporal.client.WorkflowClient;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs clients and workers against Temporal's in-process test server and a store in memory. */
class ClusterTest {
    private static final Duration LONG = Duration.ofMinutes(1);
    private static final Stickiness STICKINESS = new Stickiness();
    private static TestWorkflowEnvironment server;

    private final WorkflowClient temporal = server.getWorkflowClient();
    private final ScriptedModel model = ScriptedModel.start();
    private final SessionStore store = new InMemorySessionStore();
    private final String queue = Ids.next();
    private final Cluster cluster = new Cluster(temporal, store, queue);
    private final List<ClusterWorker> workers = new ArrayList<>();

    @TempDir
    Path root;

    @TempDir
    Path elsewhere;

    record Verdict(boolean sound) {}

    @BeforeAll
    static void startServer() {
        server = TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setUseTimeskipping(false)
                .setWorkflowServiceStubsOptions(WorkflowServiceStubsOptions.newBuilder()
                        .addGrpcClientInterceptor(STICKINESS)
                        .build())
                .build());
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @AfterEach
    void stopWorkers() {
        STICKINESS.on = false;
        try (model) {
            workers.forEach(ClusterWorker::close);
        }
    }

    @Test
    void aTurnGivesItsEventsAndTemporalSeesNoneOfItsContent() {
        start(worker(root));
        model.reply(bash("echo secret-output"), Answer.text("secret-answer"), Answer.typed(new Verdict(true)));
        ClusterEngine engine = cluster.engine().open();

        List<Event> events = events(engine.submitMessage("secret-prompt"));

        assertThat(events)
                .hasExactlyElementsOfTypes(
                        Event.Init.class,
                        Event.Assistant.class,
                        Event.ToolResult.class,
                        Event.Assistant.class,
                        Result.class);
        assertThat((Result) events.getLast())
                .extracting(Result::text, Result::steps)
                .containsExactly("secret-answer", 2);
        assertThat(engine.submitMessage("Is it sound?").as(Verdict.class)).isEqualTo(new Verdict(true));
        assertThat(model.lastRequest().contains("secret-output")).isTrue();
        assertThat(history(engine).toProtoText(false))
                .contains(engine.sessionId(), "position")
                .doesNotContain("secret", ScriptedModel.API_KEY);
    }

    @Test
    void aRepeatedRequestRunsOnceAndCanBePickedUpFromAnyPosition() {
        model.reply(bash("echo once >> log"));
        Prompt prompt = Prompt.of("Log it");
        ClusterEngine engine = cluster.engine().open();
        ClusterTurn first = engine.submitMessage(prompt).start();
        ClusterTurn early = engine.submitMessage(prompt).start();
        start(worker(root));
        Iterator<Event> reader = first.iterator();
        List<Event> seen = new ArrayList<>(List.of(reader.next(), reader.next()));

        seen.addAll(events(cluster.engine().resume(engine.sessionId()).open().attach(prompt.id(), first.position())));

        assertThat(events(early)).isEqualTo(seen);
        engine.submitMessage("Something else").result();
        assertThat(events(engine.submitMessage(prompt))).isEqualTo(seen);
        engine.submitMessage("Wait for the repeat to pass").result();
        assertThat(root.resolve("log")).hasContent("once");
        assertThat(model.requestCount()).isEqualTo(4);
    }

    /** Each conversation gets a copy of the journal up to one record, as a worker that died there would have left it. */
    @Test
    void aWorkerMayDieBetweenAnyTwoRecords() throws IOException {
        start(worker(root));
        model.replyWith(request -> request.results().isEmpty() ? bash("echo ran >> log") : Answer.text("done"));
        Prompt prompt = Prompt.of("Log it");
        cluster.engine().sessionId("whole").open().submitMessage(prompt).result();
        List<byte[]> records = new ArrayList<>();
        store.read("whole", 0, (position, record) -> records.add(record));

        for (int length = 0; length <= records.size(); length++) {
            String id = queue + "-cut-" + length;
            try (SessionWriter writer = store.create(id, root)) {
                records.subList(0, length).forEach(writer::append);
            }
            boolean begun = entries(id).anyMatch(Entry.CallStarted.class::isInstance);
            boolean ended = entries(id).anyMatch(Entry.CallEnded.class::isInstance);
            Files.writeString(root.resolve("log"), "");
            ClusterEngine engine = cluster.engine().resume(id).open();

            List<Event> events = events(engine.submitMessage(prompt));

            assertThat(events).as(id).hasSize(5);
            assertThat(((Result) events.getLast()).text()).as(id).isEqualTo("done");
            assertThat(engine.messages()).as(id).filteredOn(Message::isPrompt).hasSize(1);
            assertThat(root.resolve("log")).as(id).hasContent(begun ? "" : "ran");
            assertThat(events.get(2).toString().contains("outcome is unknown"))
                    .as(id)
                    .isEqualTo(begun && !ended);
        }
    }

    @Test
    void anApprovalOutlivesItsWorkerAndKeepsTheRestrictionsOfItsTurn() {
        ClusterWorker first = start(worker(root).approvals(true));
        Answer asked = bash("touch asked");
        model.reply(asked, bash("mkdir denied"));
        ClusterEngine engine =
                cluster.engine().askAbout("Bash(touch *)").deny("Bash(mkdir *)").open();
        assertThat(engine.submitMessage("Touch it").result().deferredCall().id())
                .isEqualTo(asked.callId());
        first.close();
        assertThat(root.resolve("asked")).doesNotExist();

        ClusterEngine approver = cluster.engine().resume(engine.sessionId()).open();
        Decision widening = Decision.allow().withUpdates(List.of(PermissionUpdate.allow("Edit")));
        assertThat(error(approver.resumeTurn(widening))).contains("cannot change the permissions");
        ClusterTurn approved = approver.resumeTurn(Decision.allow()).start();
        ClusterTurn tooLate = approver.resumeTurn(Decision.deny("No")).start();
        start(worker(root).approvals(true));

        assertThat(approved.result().denials()).hasSize(1);
        assertThat(root.resolve("asked")).exists();
        assertThat(root.resolve("denied")).doesNotExist();
        assertThat(error(tooLate)).contains("not waiting for an approval");
        assertThat(approver.pendingApproval()).isEmpty();
    }

    @Test
    void aClientCanOnlyNarrow() throws IOException {
        start(worker(root));
        Files.createDirectory(root.resolve("shop"));
        Path link = Files.createSymbolicLink(root.resolve("link"), elsewhere);
        for (String folder : List.of("..", elsewhere.toString(), "link", "missing")) {
            assertThat(error(cluster.engine().folder(folder).open().submitMessage("Hi")))
                    .contains("workspace root");
        }
        Files.delete(link);
        assertThat(error(cluster.engine()
                        .permissionMode(PermissionMode.ACCEPT_EDITS)
                        .open()
                        .submitMessage("Hi")))
                .contains("can only narrow");
        ClusterEngine engine = cluster.engine().folder("shop").open();
        assertThat(error(engine.submitMessage("/clear"))).contains("not available");
        assertThat(error(engine.submitMessage("/model opus"))).contains("not available");
        assertThat(engine.submitMessage("/help").result().text()).contains("/help");
        assertThat(error(cluster.engine()
                        .resume(engine.sessionId())
                        .folder(".")
                        .open()
                        .submitMessage("Hi")))
                .contains("cannot move");
        assertThat(model.requestCount()).isZero();

        model.reply(Answer.call("Write", "file_path", "new", "content", "text"));
        assertThat(engine.submitMessage("Write").result().denials()).hasSize(1);
        model.reply(bash("touch new"));
        Result planned = cluster.engine()
                .permissionMode(PermissionMode.PLAN)
                .maxTurns(1)
                .open()
                .submitMessage("Plan")
                .result();
        assertThat(planned.denials()).hasSize(1);
        assertThat(planned.reason()).isEqualTo(Result.Reason.MAX_TURNS);
    }

    @Test
    void anInterruptEndsTheRunningTurnOrAWaitingOneAndTheConversationGoesOn() {
        start(worker(root));
        model.reply(bash("touch began; sleep 600"));
        ClusterEngine engine = cluster.engine().open();
        ClusterTurn running = engine.submitMessage("Sleep").start();
        ClusterTurn waiting = engine.submitMessage("Never sent").start();
        await().atMost(LONG).until(() -> Files.exists(root.resolve("began")));

        engine.interrupt();
        cluster.engine().resume(engine.sessionId()).open().interrupt();

        assertThat(running.result().reason()).isEqualTo(Result.Reason.ABORTED_TOOLS);
        assertThat(waiting.result().wasInterrupted()).isTrue();
        assertThat(engine.submitMessage("Go on").result().text()).isEqualTo("done");
        assertThat(model.lastRequest().contains("Never sent")).isFalse();
    }

    @Test
    void aWorkerWithOtherFilesDoesNotTakeOver() {
        ClusterWorker first = start(worker(root));
        ClusterEngine engine = cluster.engine().open();
        engine.submitMessage("Hi").result();
        first.close();
        start(worker(elsewhere));

        Cluster.EngineOptions impatient =
                cluster.engine().resume(engine.sessionId()).patience(Duration.ofSeconds(1));
        assertThat(error(impatient.open().submitMessage("Again")))
                .contains("No worker that sees this conversation's workspace");
        assertThat(model.requestCount()).isOne();

        start(worker(root));
        assertThat(engine.submitMessage("Again").result().text()).isEqualTo("done");
    }

    @Test
    void aStepThatOutlastsTheDrainIsTakenOverAndNotRepeated() {
        ClusterWorker first = start(worker(root).drainTime(Duration.ZERO));
        Answer sleep = bash("echo ran >> log; sleep 600");
        model.reply(sleep);
        ClusterTurn turn = cluster.engine().open().submitMessage("Sleep").start();
        await().atMost(LONG).until(() -> root.resolve("log").toFile().length() > 0);

        first.close();
        start(worker(root));

        assertThat(turn.result().text()).isEqualTo("done");
        assertThat(model.lastRequest().resultOf(sleep).text()).contains("outcome is unknown");
        assertThat(root.resolve("log")).hasContent("ran");
    }

    @Test
    void aLongTurnContinuesAsNew() {
        STICKINESS.on = true;
        start(worker(root));
        model.replyWith(request ->
                model.requestCount() > 110 ? Answer.text("done") : Answer.call("Glob", "pattern", Ids.next()));
        ClusterEngine engine = cluster.engine().open();

        assertThat(engine.submitMessage("Search").result().steps()).isGreaterThan(110);

        assertThat(history(engine)
                        .getEvents()
                        .getFirst()
                        .getWorkflowExecutionStartedEventAttributes()
                        .getContinuedExecutionRunId())
                .isNotEmpty();
        assertThat(history(engine).getEvents())
                .noneMatch(event -> event.getEventType() == EventType.EVENT_TYPE_ACTIVITY_TASK_FAILED);
    }

    @Test
    void aBackgroundSubagentOutlivesTheStepThatStartedIt() {
        start(worker(root));
        CountDownLatch nextStep = new CountDownLatch(1);
        model.reply(Answer.call("Agent", "description", "Look", "prompt", "Sub-task", "run_in_background", true));
        model.replyWith(request -> {
            if (!request.contains("Delegate it")) {
                return Answer.of(Part.waitFor(nextStep), Part.text("the findings"));
            }
            nextStep.countDown();
            return Answer.text(request.contains("the findings") ? "reported" : "waiting");
        });

        assertThat(cluster.engine().open().submitMessage("Delegate it").result().text())
                .isEqualTo("reported");
    }

    @Test
    void aClientWithAnotherStoreIsTold() {
        start(worker(root));
        Cluster astray = new Cluster(temporal, new InMemorySessionStore(), queue);
        assertThat(error(astray.engine().patience(Duration.ofSeconds(1)).open().submitMessage("Hi")))
                .contains("same store");
    }

    private ClusterWorker.Builder worker(Path files) {
        Map<String, String> environment = new HashMap<>(model.environment());
        environment.putAll(Map.of(
                "PATH", System.getenv("PATH"), "HOME", elsewhere.resolve("home").toString()));
        return ClusterWorker.builder(temporal, store, files)
                .queue(queue)
                .gyre(Gyre.builder().environment(environment))
                .engines((gyre, folder) -> gyre.engine(folder).bare().allow("Bash", "Edit(log)"));
    }

    private ClusterWorker start(ClusterWorker.Builder worker) {
        workers.add(worker.start());
        return workers.getLast();
    }

    private WorkflowExecutionHistory history(ClusterEngine engine) {
        return temporal.fetchHistory("gyre/" + engine.sessionId());
    }

    private Stream<Entry> entries(String sessionId) {
        List<Entry> entries = new ArrayList<>();
        Replay.scan(store, sessionId, (position, entry) -> entries.add(entry));
        return entries.stream();
    }

    private static Answer bash(String command) {
        return Answer.call("Bash", "command", command);
    }

    private static List<Event> events(Turn turn) {
        return StreamSupport.stream(turn.spliterator(), false).toList();
    }

    private static String error(Turn turn) {
        return String.join(" ", turn.result().errors());
    }
}

package dev.gyre.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gyre.cli.testing.Cli;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.support.Ids;
import dev.gyre.message.Message;
import dev.gyre.postgres.PostgresSessionStore;
import dev.gyre.postgres.testing.Postgres;
import dev.gyre.session.SessionStore;
import dev.gyre.temporal.Cluster;
import dev.gyre.temporal.ClusterEngine;
import dev.gyre.temporal.ClusterTurn;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs worker processes against a real Temporal and a real PostgreSQL. Only the model is scripted. */
@Timeout(value = 6, unit = TimeUnit.MINUTES)
class ClusterIT {
    private static final Duration LONG = Duration.ofMinutes(3);
    private static final int CONVERSATIONS = 100;
    private static final int COMMANDS = 4;
    private static Postgres postgres;
    private static Temporal temporal;
    private static SessionStore store;

    @RegisterExtension
    final Cli cli = new Cli();

    private final Queue<String> said = new ConcurrentLinkedQueue<>();
    private final String queue = Ids.next();
    private final Cluster cluster = new Cluster(temporal.client(), store, queue);

    @BeforeAll
    static void startServers(@TempDir Path home) throws IOException {
        postgres = new Postgres();
        temporal = new Temporal(home);
        store = new PostgresSessionStore(postgres.pool());
    }

    @AfterAll
    static void stopServers() throws IOException {
        try (Postgres database = postgres) {
            temporal.close();
        }
    }

    @BeforeEach
    void nameTheDatabase() {
        cli.environment().put("GYRE_CLUSTER_STORE", postgres.url());
        cli.environment().put("GYRE_CLUSTER_STORE_PASSWORD", Postgres.PASSWORD);
    }

    /**
     * The first worker has half of the conversations. When it is killed, half of those are in a command and the others in
     * a model call. The database crashes while the second worker writes.
     */
    @Test
    void aHundredConversationsSurviveAKilledWorkerAndACrashOfTheDatabase() throws Exception {
        int half = CONVERSATIONS / 2;
        Set<Integer> stalled = ConcurrentHashMap.newKeySet();
        cli.model().replyWith(request -> {
            int conversation = numberOf(request);
            int step = request.results().size();
            boolean waitsInCommand = step == 1 && (conversation >= half || conversation % 2 == 0);
            Answer answer = step == COMMANDS
                    ? Answer.text("finished " + conversation)
                    : bash("echo " + conversation + "-" + Ids.next() + " >> log"
                            + (waitsInCommand ? "; " + waitFor("go") : ""));
            return step == 1 && !waitsInCommand && stalled.add(conversation) ? answer.stallAfter(2) : answer;
        });
        Map<ClusterEngine, Future<List<Event>>> turns = new LinkedHashMap<>();
        Map<String, List<String>> acknowledged = new HashMap<>();

        Process first = startWorker();
        IntStream.range(0, half).forEach(number -> submit(number, turns));
        await().atMost(LONG).until(() -> stalled.size() == half / 2 && log().size() == half + half / 2);
        startWorker();
        IntStream.range(half, CONVERSATIONS).forEach(number -> submit(number, turns));
        await().atMost(LONG).until(() -> log().size() >= CONVERSATIONS + half / 2);
        first.destroyForcibly().waitFor();
        int before = log().size();
        cli.write("go", "");
        await().atMost(LONG).until(() -> log().size() >= before + 10);
        store.list(cli.folder()).forEach(session -> acknowledged.put(session.id(), records(session.id())));
        postgres.crash();
        postgres.start();

        int number = 0;
        for (Map.Entry<ClusterEngine, Future<List<Event>>> turn : turns.entrySet()) {
            List<Event> events = turn.getValue().get();
            ClusterEngine reread =
                    cluster.engine().resume(turn.getKey().sessionId()).open();
            assertThat(((Result) events.getLast()).text()).as("%s", events).isEqualTo("finished " + number);
            assertThat(reread.messages()).containsSubsequence(messagesOf(events));
            assertThat(messagesOf(events)).hasSize(2 * COMMANDS + 1);
            assertThat(reread.messages()).filteredOn(Message::isPrompt).hasSize(1);
            assertLogMatches(number, events, number < half && number % 2 == 0);
            number++;
        }
        assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(half);
        acknowledged.forEach((id, records) ->
                assertThat(records(id).stream().limit(records.size())).isEqualTo(records));
        assertThat(log()).doesNotHaveDuplicates();
        assertThat(cli.model().violations()).isEmpty();
    }

    @Test
    void aStalledWorkerThatWakesUpChangesNothing() throws Exception {
        Process stalling = startWorker();
        Answer both = Answer.of(
                Part.call("Bash", "command", "echo first >> log; " + waitFor("go")),
                Part.call("Bash", "command", "echo second >> log"));
        cli.model().reply(both);
        ClusterEngine engine = cluster.engine().patience(LONG).open();
        ClusterTurn turn = engine.submitMessage("Log twice").start();
        await().atMost(LONG).until(() -> !log().isEmpty());
        Cli.signal(stalling, "STOP");
        startWorker();
        assertThat(turn.result().text()).isEqualTo("done");
        List<String> records = records(engine.sessionId());

        cli.write("go", "");
        Cli.signal(stalling, "CONT");
        Cli.signal(stalling, "TERM");

        assertThat(stalling.waitFor()).isZero();
        assertThat(records(engine.sessionId())).isEqualTo(records);
        assertThat(log()).containsExactly("first", "second");
    }

    @Test
    void theCommandSubmitsApprovesAndRepeatsAcrossADeploy() throws Exception {
        Process old = startWorker("--approvals", "--drain-seconds", "120");
        Answer slow = bash("echo slow >> log; " + waitFor("go") + "; echo finished; env");
        cli.model()
                .reply(slow, Answer.call("Write", "file_path", "new.txt", "content", "text"), Answer.text("written"));
        String[] submit = {"Write it", "--session-id", queue, "--request-id", "first", "--output-format", "stream-json"
        };
        CompletableFuture<Cli.Outcome> submitted = CompletableFuture.supplyAsync(() -> client(submit));
        await().atMost(LONG).until(() -> !log().isEmpty());

        Cli.signal(old, "TERM");
        await().atMost(LONG).until(() -> said.contains("gyre: draining"));
        cli.write("go", "");
        assertThat(old.waitFor()).isZero();
        startWorker("--approvals");

        assertThat(submitted.get().lines().getFirst().path("subtype").asString())
                .isEqualTo("init");
        assertThat(submitted.get().result().at("/deferred_tool_use/name").asString())
                .isEqualTo("Write");
        assertThat(cli.model().lastRequest().resultOf(slow).text())
                .contains("finished", "HOME=")
                .doesNotContain("GYRE_CLUSTER");
        assertThat(client("--resume", queue, "--approve")).isEqualTo(new Cli.Outcome(0, "written\n", ""));
        assertThat(cli.path("new.txt")).hasContent("text");
        assertThat(client(submit).lines()).hasSameSizeAs(submitted.get().lines());
        assertThat(cli.model().requestCount()).isEqualTo(3);
    }

    @Test
    void aWrongPasswordOrNamespaceIsNamed() {
        Cli.Outcome lost = client("Hi", "--cluster-namespace", "nowhere");
        assertThat(lost.status()).isOne();
        assertThat(lost.err()).contains("nowhere");

        cli.environment().put("GYRE_CLUSTER_STORE_PASSWORD", "wrong-secret");
        assertThat(client("Hi").err())
                .contains("password authentication failed")
                .doesNotContain("wrong-secret");
    }

    /** Each command whose result is known ran once. One that a kill cut short ran at most once, and says so. */
    private void assertLogMatches(int conversation, List<Event> events, boolean killedInCommand) throws IOException {
        long unknown = events.stream()
                .filter(event ->
                        event instanceof Event.ToolResult && event.toString().contains("outcome is unknown"))
                .count();
        long ran = log().stream()
                .filter(line -> line.startsWith(conversation + "-"))
                .count();
        assertThat(ran).as("%s", events).isBetween(COMMANDS - unknown, (long) COMMANDS);
        assertThat(unknown).isGreaterThanOrEqualTo(killedInCommand ? 1 : 0);
    }

    private void submit(int number, Map<ClusterEngine, Future<List<Event>>> turns) {
        ClusterEngine engine = cluster.engine().patience(LONG).open();
        ClusterTurn turn = engine.submitMessage("Conversation #" + number + ".").start();
        FutureTask<List<Event>> events = new FutureTask<>(
                () -> StreamSupport.stream(turn.spliterator(), false).toList());
        Thread.ofVirtual().start(events);
        turns.put(engine, events);
    }

    private Process startWorker(String... more) throws IOException {
        Process worker = cli.start(arguments(
                List.of(
                        "worker",
                        "--root",
                        ".",
                        "--bare",
                        "--permission-mode",
                        "default",
                        "--allowedTools",
                        "Bash,Edit(log)"),
                more));
        said.clear();
        Thread.ofPlatform().daemon().start(() -> listenTo(worker));
        await().atMost(LONG)
                .until(() -> !worker.isAlive() || said.stream().anyMatch(line -> line.startsWith("gyre: working in")));
        assertThat(worker.isAlive()).as("%s", said).isTrue();
        return worker;
    }

    private void listenTo(Process worker) {
        try {
            worker.errorReader().lines().forEach(said::add);
        } catch (UncheckedIOException killed) {
            said.add(killed.toString());
        }
    }

    private Cli.Outcome client(String... more) {
        return cli.run(arguments(List.of("-p"), more));
    }

    private String[] arguments(List<String> start, String... more) {
        return Stream.of(start, List.of("--cluster", temporal.address(), "--cluster-queue", queue), List.of(more))
                .flatMap(List::stream)
                .toArray(String[]::new);
    }

    private List<String> log() throws IOException {
        return Files.exists(cli.path("log")) ? Files.readAllLines(cli.path("log")) : List.of();
    }

    private static List<String> records(String id) {
        List<String> records = new ArrayList<>();
        store.read(id, 0, (position, record) -> records.add(new String(record, UTF_8)));
        return records;
    }

    private static List<Message> messagesOf(List<Event> events) {
        return events.stream()
                .flatMap(event -> switch (event) {
                    case Event.Assistant reply -> Stream.of(reply.message());
                    case Event.ToolResult result -> Stream.of(result.message());
                    default -> Stream.<Message>empty();
                })
                .toList();
    }

    private static int numberOf(Request request) {
        Matcher number = Pattern.compile("Conversation #(\\d+)")
                .matcher(request.body().path("messages").toString());
        assertThat(number.find()).isTrue();
        return Integer.parseInt(number.group(1));
    }

    private static String waitFor(String file) {
        return "until test -e " + file + "; do sleep 1; done";
    }

    private static Answer bash(String command) {
        return Answer.call("Bash", "command", command, "timeout", 600_000);
    }
}

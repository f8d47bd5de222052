package dev.gyre;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import dev.gyre.testkit.ToolResult;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Conversations in one JVM are separate, and cost nothing once they are closed. */
class ManyConversationsTest {
    private static final int AT_ONCE = 200;
    private static final int ROUNDS = 20;

    @Test
    @Timeout(900)
    void theyShareNoStateAndLeaveNothingBehind() throws Exception {
        String java = System.getProperty("java.home") + "/bin/java";
        Process jvm = new ProcessBuilder(
                        java,
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ManyConversationsTest.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
        assertThat(jvm.waitFor()).as(output).isZero();
    }

    /** Runs in a JVM of its own, whose heap, threads and descriptors no other test touches. */
    public static void main(String[] args) throws Exception {
        try (Project project = Project.open()) {
            project.model().keepNoRequests().replyWith(ManyConversationsTest::answer);
            round(project, true);
            long heap = heap();
            long descriptors = descriptors();
            int threads = ManagementFactory.getThreadMXBean().getThreadCount();
            for (int round = 1; round < ROUNDS; round++) {
                round(project, false);
            }
            assertThat(heap()).isLessThan(heap + (24 << 20));
            // Connections are pooled, and both their ends are in this JVM.
            assertThat(descriptors()).isLessThanOrEqualTo(descriptors + 2 * AT_ONCE);
            assertThat(ManagementFactory.getThreadMXBean().getThreadCount()).isLessThanOrEqualTo(threads + 8);
            try (Stream<Path> files = Files.walk(project.home())) {
                assertThat(files.filter(Files::isRegularFile)).isEmpty();
            }
        }
    }

    private static void round(Project project, boolean withCommands) throws Exception {
        List<Callable<QueryEngine>> conversations = IntStream.range(0, AT_ONCE)
                .<Callable<QueryEngine>>mapToObj(id -> () -> converse(project, id, withCommands))
                .toList();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<QueryEngine> idle = new ArrayList<>();
            for (Future<QueryEngine> engine : threads.invokeAll(conversations)) {
                idle.add(engine.get());
            }
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> ProcessHandle.current().children().findAny().isEmpty());
            idle.forEach(QueryEngine::close);
        }
    }

    /** Each has its own folder and variable, and every other one may not read its file. */
    private static QueryEngine converse(Project project, int id, boolean withCommand) {
        Path folder = project.write(id + "/name.txt", "file-" + id + ".").getParent();
        Map<String, String> environment = project.environment();
        environment.put("WHO", "variable-" + id + ".");
        boolean denied = id % 2 == 1;
        QueryEngine engine = project.gyre()
                .engine(folder)
                .environment(environment)
                .persistSession(false)
                .allow("Bash")
                .deny(denied ? "Read(name.txt)" : "WebFetch")
                .open();

        String seen = engine.submitMessage(withCommand ? "read and run" : "read")
                .result()
                .text();

        assertThat(seen).contains(denied ? "Permission denied" : "file-" + id + ".");
        assertThat(seen.contains("variable-" + id + ".")).as(seen).isEqualTo(withCommand);
        return engine;
    }

    private static Answer answer(Request request) {
        Part read = Part.call("Read", "file_path", "name.txt");
        if (request.results().isEmpty()) {
            return request.lastUserText().contains("run")
                    ? Answer.of(read, Part.call("Bash", "command", "printenv WHO"))
                    : Answer.of(read);
        }
        return Answer.text(
                request.results().values().stream().map(ToolResult::text).collect(joining("\n")));
    }

    private static long heap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static long descriptors() throws IOException {
        try (Stream<Path> open = Files.list(Path.of("/dev/fd"))) {
            return open.count();
        }
    }
}

package dev.gyre.bench;

import static java.util.Objects.requireNonNull;

import dev.gyre.testkit.LoopbackCertificate;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** One run of one agent through a script. It fails unless the agent really did the work. */
final class Heat {
    private final Agent agent;
    private final Path home;
    private final Path folder;
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> flags = new ArrayList<>();
    private @Nullable SSLContext tls;

    /** What a run took, in milliseconds, and the memory of its processes just before its last answer. */
    record Times(double toFirstRequest, double whole, double afterFirstRequest, List<Double> steps, double megabytes) {
        double medianStep() {
            return Figures.median(steps);
        }
    }

    Heat(Agent agent, Path home, Path folder) {
        this.agent = agent;
        this.home = home;
        this.folder = folder;
    }

    Heat over(LoopbackCertificate certificate) {
        tls = certificate.serverContext();
        environment.put("NODE_EXTRA_CA_CERTS", certificate.pem().toString());
        return this;
    }

    Heat with(String... more) {
        flags.addAll(List.of(more));
        return this;
    }

    /** Plays the steps and a last answer. The last request must hold {@code expected}. */
    Times play(List<Says> steps, String expected) throws IOException, InterruptedException {
        AtomicInteger next = new AtomicInteger();
        AtomicReference<String> last = new AtomicReference<>("");
        AtomicReference<Double> megabytes = new AtomicReference<>(0.0);
        CompletableFuture<Process> running = new CompletableFuture<>();
        try (QuickModel model = new QuickModel(tls, body -> {
            last.set(body);
            int step = next.getAndIncrement();
            if (step == steps.size() && step > 0) {
                megabytes.set(Memory.megabytesOf(running.join().toHandle()));
            }
            return step < steps.size() ? steps.get(step) : Says.text("done");
        })) {
            long start = System.nanoTime();
            running.complete(agent.start(folder, home, model.url(), environment, flags));
            finish(running.join());
            long end = System.nanoTime();
            List<QuickModel.Exchange> exchanges = model.exchanges();
            if (exchanges.size() < Math.max(1, steps.size()) || !last.get().contains(expected)) {
                throw new IllegalStateException(
                        agent + " made " + exchanges.size() + " requests, and the last must hold '" + expected + "'");
            }
            List<Double> gaps = IntStream.range(1, exchanges.size())
                    .mapToObj(i ->
                            (exchanges.get(i).arrived() - exchanges.get(i - 1).answered()) / 1e6)
                    .toList();
            return new Times(
                    (exchanges.getFirst().arrived() - start) / 1e6,
                    (end - start) / 1e6,
                    (end - exchanges.getFirst().answered()) / 1e6,
                    gaps,
                    requireNonNull(megabytes.get()));
        }
    }

    /** Runs against a model that the caller serves. */
    void run(String url) throws IOException, InterruptedException {
        finish(agent.start(folder, home, url, environment, flags));
    }

    private void finish(Process process) throws IOException, InterruptedException {
        process.getInputStream().transferTo(OutputStream.nullOutputStream());
        if (process.waitFor() != 0) {
            throw new IllegalStateException(agent + " exited with " + process.exitValue() + ": "
                    + Files.readString(home.resolve("stderr.txt")));
        }
    }
}

package dev.gyre.cli.cluster;

import dev.gyre.Gyre;
import dev.gyre.cli.flag.EngineFlags;
import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.flag.McpFlags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.temporal.ClusterWorker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jline.utils.Signals;

/** Runs a worker until SIGTERM or SIGINT, and then drains it. */
public final class WorkerMode {
    private static final int CONNECTIONS = 10;
    private static final Set<Flag> NOT_FOR_A_WORKER = EnumSet.of(
            Flag.PRINT,
            Flag.OUTPUT_FORMAT,
            Flag.INPUT_FORMAT,
            Flag.PARTIAL_MESSAGES,
            Flag.PERMISSION_PROMPT_TOOL,
            Flag.CONTINUE,
            Flag.RESUME,
            Flag.SESSION_ID,
            Flag.FORK_SESSION,
            Flag.RESUME_SESSION_AT,
            Flag.NO_SESSION_PERSISTENCE,
            Flag.APPROVE,
            Flag.REJECT,
            Flag.CLUSTER_FOLDER,
            Flag.REQUEST_ID,
            Flag.DEBUG_FILE);
    /** A relative path in one of these would be looked up in the project, which the client chooses and the model edits. */
    private static final Set<Flag> NAMING_FILES = EnumSet.of(
            Flag.SETTINGS, Flag.MCP_CONFIG, Flag.SYSTEM_PROMPT_FILE, Flag.APPEND_SYSTEM_PROMPT_FILE, Flag.ADD_DIR);

    private final Flags flags;
    private final Invocation invocation;
    private final Map<String, String> withoutSecrets;

    public WorkerMode(Flags flags, Invocation invocation) {
        this.flags = flags;
        this.invocation = invocation;
        this.withoutSecrets = new HashMap<>(invocation.environment());
        withoutSecrets.keySet().removeIf(name -> name.startsWith(Servers.VARIABLES));
    }

    public void run(Path root, boolean approvals, Duration drainTime) {
        checkFlags(root);
        CompletableFuture<Void> stop = new CompletableFuture<>();
        try (Servers servers = new Servers(flags, invocation, CONNECTIONS);
                ClusterWorker worker = ClusterWorker.builder(servers.client(), servers.store(), root)
                        .gyre(Gyre.builder().environment(withoutSecrets))
                        .engines((gyre, folder) -> EngineFlags.builder(gyre, flags, in(folder))
                                .extension(McpFlags.builder(flags, in(folder)).build()))
                        .queue(servers.queue())
                        .approvals(approvals)
                        .drainTime(drainTime)
                        .start()) {
            List.of("TERM", "INT").forEach(signal -> Signals.register(signal, () -> stop.complete(null)));
            invocation.warn("working in " + root + " for the task queue " + servers.queue());
            stop.join();
            invocation.warn("draining");
        }
    }

    /** Opens one engine, so that a faulty option stops the worker and not each of its turns. */
    private void checkFlags(Path root) {
        if (flags.prompt().isPresent()) {
            throw new Flags.UsageException("A worker takes no prompt.");
        }
        for (Flag flag : NOT_FOR_A_WORKER) {
            if (flags.has(flag)) {
                throw new Flags.UsageException(flag + " is not for a worker.");
            }
        }
        for (Flag flag : NAMING_FILES) {
            if (!flags.all(flag).stream()
                    .map(String::strip)
                    .allMatch(value -> value.startsWith("/") || value.startsWith("{"))) {
                throw new Flags.UsageException("For a worker, a path in " + flag + " must be absolute.");
            }
        }
        try (Gyre gyre = in(root).gyre()) {
            EngineFlags.builder(gyre, flags, in(root))
                    .persistSession(false)
                    .open()
                    .close();
        }
    }

    private Invocation in(Path folder) {
        return new Invocation(folder, withoutSecrets, invocation.in(), invocation.out(), invocation.err(), false);
    }
}

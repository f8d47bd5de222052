package dev.gyre.cli.cluster;

import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.io.Lifetime;
import dev.gyre.cli.print.PrintMode;
import dev.gyre.cli.print.PromptInput;
import dev.gyre.cli.wire.EventJson;
import dev.gyre.cli.wire.JsonLineWriter;
import dev.gyre.event.Turn;
import dev.gyre.message.Prompt;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionMode;
import dev.gyre.temporal.Cluster;
import dev.gyre.temporal.ClusterEngine;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Submits one turn to a cluster and prints it. SIGINT interrupts the turn; any other end of this process leaves it running. */
public final class ClusterMode {
    private static final int CONNECTIONS = 2;
    /** All else, but for the flags of the connection, is the operator's to set. */
    private static final Set<Flag> OF_A_CLIENT = EnumSet.of(
            Flag.PRINT,
            Flag.OUTPUT_FORMAT,
            Flag.VERBOSE,
            Flag.JSON_SCHEMA,
            Flag.MODEL,
            Flag.MAX_TURNS,
            Flag.DISALLOWED_TOOLS,
            Flag.PERMISSION_MODE,
            Flag.RESUME,
            Flag.SESSION_ID,
            Flag.APPROVE,
            Flag.REJECT);

    private final Flags flags;
    private final Invocation invocation;

    public ClusterMode(Flags flags, Invocation invocation) {
        this.flags = flags;
        this.invocation = invocation;
    }

    /** Returns the exit code. */
    public int run() {
        String format = flags.outputFormat();
        checkFlags();
        Function<ClusterEngine, Turn> opening = opening();
        try (Servers servers = new Servers(flags, invocation, CONNECTIONS);
                ClusterEngine engine = options(new Cluster(servers.client(), servers.store(), servers.queue()))
                        .open()) {
            Turn turn = opening.apply(engine);
            Lifetime lifetime = new Lifetime(invocation, engine, engine::interrupt);
            JsonLineWriter lines = new JsonLineWriter(invocation.out(), new EventJson(model -> Optional.empty()));
            return new PrintMode(flags, invocation).print(turn, format, lines, lifetime);
        }
    }

    private void checkFlags() {
        for (Flag flag : EnumSet.complementOf(EnumSet.range(Flag.CLUSTER, Flag.REQUEST_ID))) {
            if (flags.has(flag) && !OF_A_CLIENT.contains(flag)) {
                throw new Flags.UsageException(flag + " cannot be used with " + Flag.CLUSTER
                        + ". The workers' operator sets the options, and a client can only narrow them.");
            }
        }
        flags.requireNotBoth(Flag.RESUME, Flag.SESSION_ID);
        boolean decides = flags.decision().isPresent();
        boolean resumes = flags.text(Flag.RESUME).isPresent();
        if (!resumes && (flags.has(Flag.RESUME) || decides)) {
            throw new Flags.UsageException("Name the session: " + Flag.RESUME + " ID.");
        } else if (decides && (flags.prompt().isPresent() || flags.has(Flag.REQUEST_ID))) {
            throw new Flags.UsageException(
                    "On a cluster, the answer to an approval takes no prompt and no request id.");
        } else if (flags.has(Flag.REQUEST_ID)
                && !resumes
                && flags.text(Flag.SESSION_ID).isEmpty()) {
            throw new Flags.UsageException(
                    Flag.REQUEST_ID + " holds within a session: add " + Flag.SESSION_ID + " or " + Flag.RESUME + ".");
        }
    }

    private Function<ClusterEngine, Turn> opening() {
        Optional<Decision> decision = flags.decision();
        if (decision.isPresent()) {
            return engine -> engine.resumeTurn(decision.get());
        }
        Prompt prompt = Prompt.of(new PromptInput(invocation).read(flags.prompt()));
        return engine -> engine.submitMessage(
                flags.text(Flag.REQUEST_ID).map(prompt::withId).orElse(prompt));
    }

    private Cluster.EngineOptions options(Cluster cluster) {
        Cluster.EngineOptions options = cluster.engine();
        flags.text(Flag.CLUSTER_FOLDER).ifPresent(options::folder);
        flags.text(Flag.SESSION_ID).ifPresent(options::sessionId);
        flags.text(Flag.RESUME).ifPresent(options::resume);
        flags.text(Flag.MODEL).ifPresent(options::model);
        flags.integer(Flag.MAX_TURNS, 1).ifPresent(options::maxTurns);
        flags.json(Flag.JSON_SCHEMA).ifPresent(options::outputSchema);
        flags.parsed(Flag.PERMISSION_MODE, PermissionMode::of).ifPresent(options::permissionMode);
        options.deny(flags.rules(Flag.DISALLOWED_TOOLS));
        return options;
    }
}

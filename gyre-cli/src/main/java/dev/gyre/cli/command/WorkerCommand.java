package dev.gyre.cli.command;

import dev.gyre.cli.cluster.WorkerMode;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.io.Invocation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** Starts a worker. The help loads this class in any run, so it names nothing from the cluster's jars. */
@Command(
        name = "worker",
        description = "Run conversations for a cluster.",
        customSynopsis = "gyre worker --cluster HOST:PORT --root FOLDER [flags]",
        footer =
                "%nIt also takes the --cluster flags of gyre --help, and those for the model, the prompt, the tools and the"
                        + " permissions. These are the widest that any client gets.")
public final class WorkerCommand implements Callable<Integer> {
    private final Invocation invocation;

    @Option(
            names = "--root",
            required = true,
            paramLabel = "FOLDER",
            description = "The folder that holds the projects.")
    String root = "";

    @Option(names = "--approvals", description = "Let clients approve the calls that no rule allows or denies.")
    boolean approvals;

    @Option(
            names = "--drain-seconds",
            paramLabel = "N",
            description = "How long running steps may go on after SIGTERM; 20 by default.")
    long drainSeconds = 20;

    @Unmatched
    List<String> flags = new ArrayList<>();

    public WorkerCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        new WorkerMode(Flags.parse(flags.toArray(String[]::new)), invocation)
                .run(invocation.folder().resolve(root), approvals, Duration.ofSeconds(drainSeconds));
        return Invocation.SUCCESS;
    }
}

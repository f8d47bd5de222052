package dev.gyre.cli.command;

import dev.gyre.Gyre;
import dev.gyre.cli.acp.AcpServer;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.io.Invocation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

/** Serves an editor on the standard streams. */
@Command(
        name = "acp",
        description = "Serve an editor by the Agent Client Protocol.",
        customSynopsis = "gyre acp [flags]",
        footer = "The flags of a conversation, such as --model, hold for each session. See gyre --help.")
public final class AcpCommand implements Callable<Integer> {
    private final Invocation invocation;

    @Unmatched
    List<String> flags = new ArrayList<>();

    public AcpCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() throws IOException {
        try (Gyre gyre = invocation.gyre()) {
            new AcpServer(gyre, Flags.parse(flags.toArray(String[]::new)), invocation).run();
            return Invocation.SUCCESS;
        }
    }
}

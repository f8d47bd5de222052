package dev.gyre.cli.command;

import dev.gyre.cli.flag.Subcommands;
import dev.gyre.cli.io.Invocation;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** Prints the script that completes flags and commands. */
@Command(name = "completion", description = "Print shell completion for bash and zsh: source <(gyre completion)")
public final class CompletionCommand implements Callable<Integer> {
    private final Invocation invocation;

    public CompletionCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        invocation.out().print(AutoComplete.bash("gyre", Subcommands.wholeCommand(invocation)));
        return Invocation.SUCCESS;
    }
}

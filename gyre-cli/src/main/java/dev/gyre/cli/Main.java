package dev.gyre.cli;

import dev.gyre.cli.flag.Subcommands;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.run.Run;
import dev.gyre.internal.support.Json;

/** Starts a conversation, or the subcommand that the first argument names. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Thread.ofPlatform().daemon().name("gyre-upkeep").start(() -> {
            Json.parse("{}"); // loading Jackson is the longest chain of a start
            if (args.length == 0 || !args[0].equals("worker")) { // a server's heap is left to the JVM
                HeapTrimmer.run();
            }
        });
        System.exit(run(Invocation.ofProcess(), args));
    }

    /** Runs the command, and returns its exit code. */
    public static int run(Invocation invocation, String... args) {
        int status = args.length > 0 && Subcommands.exists(args[0])
                ? Subcommands.execute(invocation, args)
                : Run.execute(invocation, args);
        invocation.out().flush();
        return status;
    }
}

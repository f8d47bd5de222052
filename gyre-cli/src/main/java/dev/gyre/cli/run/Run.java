package dev.gyre.cli.run;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.cli.cluster.ClusterMode;
import dev.gyre.cli.flag.EngineFlags;
import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.flag.Subcommands;
import dev.gyre.cli.host.HostMode;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.io.StandardStreams;
import dev.gyre.cli.print.PrintMode;
import dev.gyre.cli.terminal.TerminalMode;
import java.util.EnumSet;
import java.util.stream.Stream;

/** Runs a conversation as its flags say. */
public final class Run {
    private Run() {}

    /** Returns the exit code. No failure leaves as an exception. */
    public static int execute(Invocation invocation, String... args) {
        try (Gyre gyre = invocation.gyre()) {
            Thread.ofPlatform().daemon().name("gyre-warm-up").start(gyre::warmUp);
            return execute(gyre, args.length == 1 ? parseAlone(args[0]) : Flags.parse(args), invocation);
        } catch (Flags.UsageException wrong) {
            invocation.fail(wrong);
            return Invocation.BAD_USAGE;
        } catch (RuntimeException failure) {
            return invocation.fail(failure);
        } finally {
            invocation.out().flush();
        }
    }

    /** A lone word may be meant as a command rather than a prompt. */
    private static Flags parseAlone(String word) {
        if (word.equals("help") || word.equals("version")) {
            return Flags.parse("--" + word);
        } else if (!word.startsWith("-")) {
            Subcommands.refuseMistyped(word);
        }
        return Flags.parse(word);
    }

    private static int execute(Gyre gyre, Flags flags, Invocation invocation) {
        if (flags.has(Flag.HELP)) {
            Subcommands.wholeCommand(invocation).usage(invocation.out());
            return Invocation.SUCCESS;
        } else if (flags.has(Flag.VERSION)) {
            invocation.out().println("gyre " + Gyre.version());
            return Invocation.SUCCESS;
        }
        if (flags.has(Flag.CLUSTER)) {
            return new ClusterMode(flags, invocation).run();
        }
        for (Flag flag : EnumSet.range(Flag.CLUSTER_STORE, Flag.REQUEST_ID)) {
            if (flags.has(flag)) {
                throw new Flags.UsageException(flag + " needs " + Flag.CLUSTER + ".");
            }
        }
        EngineBuilder builder = EngineFlags.builder(gyre, flags, invocation);
        boolean hosted = flags.choice(Flag.INPUT_FORMAT, "text", "stream-json").equals("stream-json");
        if (!hosted && isInteractive(flags, invocation)) {
            return new TerminalMode(gyre, flags, invocation).run(builder);
        }
        if (flags.has(Flag.RESUME) && flags.text(Flag.RESUME).isEmpty()) {
            throw new Flags.UsageException(Flag.RESUME + " needs the id of a session. `gyre sessions` lists them.");
        }
        return hosted ? new HostMode(flags, invocation, builder).run() : new PrintMode(flags, invocation).run(builder);
    }

    /** The cheap checks come first, so that a headless run loads nothing of the terminal. */
    private static boolean isInteractive(Flags flags, Invocation invocation) {
        return !flags.has(Flag.PRINT)
                && Stream.of(Flag.OUTPUT_FORMAT, Flag.JSON_SCHEMA, Flag.APPROVE, Flag.REJECT)
                        .noneMatch(flags::has)
                && invocation.ownsProcess()
                && StandardStreams.inputIsDevice()
                && StandardStreams.outputIsDevice()
                && TerminalMode.isPossible();
    }
}

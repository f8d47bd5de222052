package dev.gyre.cli.run;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.cli.flag.EngineFlags;
import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.flag.Subcommands;
import dev.gyre.cli.host.HostMode;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.print.PrintMode;

/** Runs a conversation as its flags say. */
public final class Run {
    private Run() {}

    /** Returns the exit code. No failure leaves as an exception. */
    public static int execute(Invocation invocation, String... args) {
        try (Gyre gyre = invocation.gyre()) {
            Thread.ofPlatform().daemon().name("gyre-warm-up").start(gyre::warmUp);
            return execute(gyre, Flags.parse(args), invocation);
        } catch (Flags.UsageException wrong) {
            invocation.fail(wrong);
            return Invocation.BAD_USAGE;
        } catch (RuntimeException failure) {
            return invocation.fail(failure);
        } finally {
            invocation.out().flush();
        }
    }

    private static int execute(Gyre gyre, Flags flags, Invocation invocation) {
        if (flags.has(Flag.HELP)) {
            Subcommands.wholeCommand(invocation).usage(invocation.out());
            return Invocation.SUCCESS;
        } else if (flags.has(Flag.VERSION)) {
            invocation.out().println("gyre " + Gyre.version());
            return Invocation.SUCCESS;
        }
        EngineBuilder builder = EngineFlags.builder(gyre, flags, invocation);
        if (flags.has(Flag.RESUME) && flags.text(Flag.RESUME).isEmpty()) {
            throw new Flags.UsageException(Flag.RESUME + " needs the id of a session. `gyre sessions` lists them.");
        }
        if (flags.choice(Flag.INPUT_FORMAT, "text", "stream-json").equals("stream-json")) {
            return new HostMode(flags, invocation, builder).run();
        }
        return new PrintMode(flags, invocation).run(builder);
    }
}

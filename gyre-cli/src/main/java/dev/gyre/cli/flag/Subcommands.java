package dev.gyre.cli.flag;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.cli.io.Invocation;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;

/** The subcommands. Each is loaded by name, so that a conversation pays for none of them. */
public final class Subcommands {
    private static final String PACKAGE = "dev.gyre.cli.command.";
    private static final List<String> NAMES =
            List.of("demo", "sessions", "rewind", "models", "mcp", "doctor", "worker", "acp", "completion");

    private Subcommands() {}

    public static boolean exists(String name) {
        return NAMES.contains(name);
    }

    /** Runs the subcommand that the first argument names, and returns the exit code. */
    public static int execute(Invocation invocation, String... args) {
        return configured(load(args[0], invocation), invocation).execute(Arrays.copyOfRange(args, 1, args.length));
    }

    /** Returns the model of the whole command, for the help and for shell completion. */
    public static CommandLine wholeCommand(Invocation invocation) {
        CommandLine gyre = Flags.commandLine();
        NAMES.forEach(name -> gyre.addSubcommand(name, load(name, invocation)));
        gyre.getCommandSpec()
                .usageMessage()
                .customSynopsis(
                        "gyre [flags] [PROMPT]      talk in the terminal",
                        "       gyre -p [flags] [PROMPT]   answer one prompt and exit",
                        "       gyre COMMAND [--help]")
                .sortOptions(false)
                .width(116)
                .longOptionsMaxWidth(44);
        return configured(gyre, invocation);
    }

    private static CommandLine configured(CommandLine command, Invocation invocation) {
        return command.setExpandAtFiles(false)
                .setOut(new PrintWriter(invocation.out(), true, UTF_8))
                .setErr(new PrintWriter(invocation.err(), true, UTF_8))
                .setExecutionExceptionHandler((failure, failed, parsed) -> invocation.fail(failure));
    }

    private static CommandLine load(String name, Invocation invocation) {
        String className = PACKAGE + Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Command";
        try {
            return new CommandLine(
                    Class.forName(className).getConstructor(Invocation.class).newInstance(invocation));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot load the command " + name, e);
        }
    }
}

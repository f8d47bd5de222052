package dev.gyre.cli.flag;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.cli.io.Invocation;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ScopeType;

/** The subcommands. Each is loaded by name, so that a conversation pays for none of them. */
public final class Subcommands {
    private static final String PACKAGE = "dev.gyre.cli.command.";
    private static final List<String> NAMES =
            List.of("demo", "sessions", "rewind", "models", "mcp", "doctor", "worker", "acp", "completion");

    private Subcommands() {}

    public static boolean exists(String name) {
        return NAMES.contains(name);
    }

    /** Refuses a word that is one letter away from a subcommand, before it is paid for as a prompt. */
    public static void refuseMistyped(String word) {
        Spelling.closest(word, NAMES.stream(), 1).ifPresent(meant -> {
            throw new Flags.UsageException(
                    "Did you mean `gyre " + meant + "`? To send the word as a prompt, put -- before it.");
        });
    }

    /** Runs the subcommand that the first argument names, and returns the exit code. */
    public static int execute(Invocation invocation, String... args) {
        return configured(load(args[0], invocation), invocation).execute(Arrays.copyOfRange(args, 1, args.length));
    }

    /** Returns the model of the whole command, for the help and for shell completion. */
    public static CommandLine wholeCommand(Invocation invocation) {
        CommandSpec spec = CommandSpec.create().name("gyre").interpolateVariables(false);
        Arrays.stream(Flag.values()).map(Subcommands::describe).forEach(spec::addOption);
        spec.addPositional(PositionalParamSpec.builder()
                .arity("0..1")
                .paramLabel("PROMPT")
                .description("What to do. Text on standard input is added to it.")
                .build());
        CommandLine gyre = new CommandLine(spec);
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

    private static OptionSpec describe(Flag flag) {
        OptionSpec.Builder option = OptionSpec.builder(flag.names().toArray(String[]::new))
                .description(flag.description())
                .hidden(flag.description().isEmpty());
        return flag.arity() == Flag.Arity.NONE
                ? option.type(boolean.class).build()
                : option.type(String.class).paramLabel(flag.valueLabel()).build();
    }

    private static CommandLine configured(CommandLine command, Invocation invocation) {
        return command.setExpandAtFiles(false)
                .setOut(new PrintWriter(invocation.out(), true, UTF_8))
                .setErr(new PrintWriter(invocation.err(), true, UTF_8))
                .setExecutionExceptionHandler((failure, failed, parsed) -> {
                    int status = invocation.fail(failure);
                    return failure instanceof Flags.UsageException ? Invocation.BAD_USAGE : status;
                });
    }

    private static CommandLine load(String name, Invocation invocation) {
        String className = PACKAGE + Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Command";
        try {
            CommandLine command = new CommandLine(
                    Class.forName(className).getConstructor(Invocation.class).newInstance(invocation));
            command.getCommandSpec()
                    .addOption(OptionSpec.builder("-h", "--help")
                            .usageHelp(true)
                            .scopeType(ScopeType.INHERIT)
                            .description("Print this.")
                            .build());
            return command;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot load the command " + name, e);
        }
    }
}

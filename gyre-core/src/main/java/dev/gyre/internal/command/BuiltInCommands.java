package dev.gyre.internal.command;

import static java.util.stream.Collectors.joining;

import dev.gyre.extension.Command;
import dev.gyre.internal.support.Texts;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The slash commands that come with Gyre. */
public final class BuiltInCommands {
    private static final String INIT_PROMPT = """
            Look through this project and write a CLAUDE.md at its root for coding agents that will work here. Give the \
            commands to build, test and lint it, how the code is laid out, and the conventions that the code does not make \
            obvious. Keep it short, and state only what you have checked. If there is such a file already, improve it.""";

    private BuiltInCommands() {}

    /** Returns the built-in commands and the others, by name. A built-in one cannot be replaced. */
    public static Map<String, Command> with(List<Command> others, CommandHost host) {
        Map<String, Command> commands = new TreeMap<>();
        Consumer<Command> add = command -> commands.put(command.name(), command);
        others.forEach(add);
        add.accept(local("help", "List the commands", "", true, arguments -> help(commands.values())));
        add.accept(local("clear", "Start a new conversation; this one stays stored", "", true, arguments -> {
            host.clear();
            return "The conversation is cleared.";
        }));
        add.accept(local("model", "Show or change the model", "[name]", false, name -> model(host, name)));
        ContextCommands.of(host).forEach(add);
        UndoCommands.of(host).forEach(add);
        add.accept(PermissionsCommand.of(host));
        add.accept(new Command(
                "init",
                "Write a CLAUDE.md for this project",
                "",
                false,
                arguments -> new Command.Expansion(INIT_PROMPT + "\n" + arguments)));
        return commands;
    }

    /** Returns a command that answers with text, and needs no reply from the model. */
    static Command local(
            String name, String description, String hint, boolean remoteSafe, UnaryOperator<String> answer) {
        return new Command(
                name, description, hint, remoteSafe, arguments -> new Command.Output(answer.apply(arguments)));
    }

    private static String help(Collection<Command> commands) {
        return commands.stream()
                .map(command -> "%-34s %s"
                        .formatted(
                                "/" + command.name() + " " + command.argumentHint(),
                                Texts.brief(command.description(), 100)))
                .collect(joining("\n"));
    }

    private static String model(CommandHost host, String name) {
        if (!name.isEmpty()) {
            host.chooseModel(name);
        }
        return "The model is " + host.model() + ".";
    }
}

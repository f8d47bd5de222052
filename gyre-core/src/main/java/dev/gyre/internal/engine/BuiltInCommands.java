package dev.gyre.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.gyre.extension.Command;
import dev.gyre.internal.compaction.ContextCommands;
import dev.gyre.internal.loop.OpenCalls;
import dev.gyre.internal.support.Texts;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The slash commands that the engine itself answers. */
final class BuiltInCommands {
    private static final String INIT_PROMPT = """
            Look through this project and write a CLAUDE.md at its root for coding agents that will work here. Give the \
            commands to build, test and lint it, how the code is laid out, and the conventions that the code does not make \
            obvious. Keep it short, and state only what you have checked. If there is such a file already, improve it.""";

    private BuiltInCommands() {}

    /** Returns all commands by name. A built-in one cannot be replaced. */
    static Map<String, Command> with(Engine engine, Session session) {
        Map<String, Command> commands = new TreeMap<>();
        Consumer<Command> add = command -> commands.put(command.name(), command);
        session.extensions().commands().forEach(add);
        add.accept(local("help", "List the commands", "", true, arguments -> help(commands.values())));
        add.accept(local("clear", "Start a new conversation; this one stays stored", "", true, arguments -> {
            session.turn().clearAfterwards();
            return "The conversation is cleared.";
        }));
        add.accept(local("model", "Show or change the model", "[name]", false, name -> model(session, name)));
        ContextCommands.of(() -> session.turn().scope().compactor(), () -> OpenCalls.abandon(session.journal()))
                .forEach(add);
        UndoCommands.of(session).forEach(add);
        add.accept(PermissionsCommand.of(session.permissions()));
        add.accept(new Command(
                "init",
                "Write a CLAUDE.md for this project",
                "",
                false,
                arguments -> new Command.Expansion(INIT_PROMPT + "\n" + arguments)));
        return commands;
    }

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

    private static String model(Session session, String name) {
        if (!name.isEmpty()) {
            session.models().choose(name);
        }
        return "The model is " + session.models().current().info().name() + ".";
    }
}

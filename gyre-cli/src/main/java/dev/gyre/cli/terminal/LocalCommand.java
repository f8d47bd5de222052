package dev.gyre.cli.terminal;

import dev.gyre.QueryEngine;
import dev.gyre.cli.terminal.edit.Suggestion;
import dev.gyre.extension.Command;
import dev.gyre.internal.support.Names;
import dev.gyre.internal.support.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The slash commands that the terminal answers itself, since they need its screen. */
enum LocalCommand {
    EXIT("Leave; the conversation stays stored"),
    HELP("List the commands and the keys"),
    REWIND("Take the files or the conversation back to an earlier message");

    private static final int MAX_DESCRIPTION_LENGTH = 200;

    private final String description;

    LocalCommand(String description) {
        this.description = description;
    }

    static Optional<LocalCommand> typedAs(String text) {
        String typed = text.strip();
        return Stream.of(values())
                .filter(command -> typed.equals("/" + Names.of(command)) || (command == EXIT && typed.equals("/quit")))
                .findFirst();
    }

    /** Returns these commands and the engine's, by name. */
    static List<Suggestion> suggestions(QueryEngine engine) {
        Map<String, String> all = new TreeMap<>();
        engine.commands().forEach(command -> all.put(command.name(), describe(command)));
        Stream.of(values()).forEach(command -> all.put(Names.of(command), command.description));
        return all.entrySet().stream()
                .map(entry -> new Suggestion("/" + entry.getKey(), entry.getValue()))
                .toList();
    }

    private static String describe(Command command) {
        return (Texts.brief(command.description(), MAX_DESCRIPTION_LENGTH) + "  " + command.argumentHint()).strip();
    }
}

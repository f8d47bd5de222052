package dev.gyre.cli.terminal;

import dev.gyre.QueryEngine;
import dev.gyre.cli.terminal.edit.Suggestion;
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
    KEYS("List the keys"),
    REWIND("Take the files or the conversation back to an earlier message");

    static final String KEY_LIST = """
            Enter            Send, or steer the running turn
            Ctrl-J, \\ Enter  Start a new line
            Esc, Ctrl-C      Interrupt the turn
            Shift-Tab        Change the permission mode
            Tab              Complete a /command or an @path
            ↑ ↓, Ctrl-R      Recall or search earlier prompts
            Ctrl-W, -U, -K   Cut a word, to the start, to the end
            Ctrl-Y           Put back what was cut
            Ctrl-Z           Go to the shell; fg comes back
            Ctrl-D           Leave""";

    private final String description;

    LocalCommand(String description) {
        this.description = description;
    }

    static Optional<LocalCommand> typedAs(String text) {
        return Stream.of(values())
                .filter(command -> text.strip().equals("/" + Names.of(command)))
                .findFirst();
    }

    /** Returns these commands and the engine's, by name. */
    static List<Suggestion> suggestions(QueryEngine engine) {
        Map<String, String> all = new TreeMap<>();
        engine.commands().forEach(command -> all.put(command.name(), Texts.brief(command.description(), 200)));
        Stream.of(values()).forEach(command -> all.put(Names.of(command), command.description));
        return all.entrySet().stream()
                .map(entry -> new Suggestion("/" + entry.getKey(), entry.getValue()))
                .toList();
    }
}

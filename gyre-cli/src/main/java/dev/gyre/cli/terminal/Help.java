package dev.gyre.cli.terminal;

import dev.gyre.cli.terminal.edit.Suggestion;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import java.util.ArrayList;
import java.util.List;

/** What {@code /help} shows: the commands and the keys, in two columns. */
final class Help {
    private static final int NAME_WIDTH = 20;
    private static final List<Suggestion> KEYS = List.of(
            new Suggestion("Enter", "Send, or steer the running turn"),
            new Suggestion("Ctrl-J, \\ Enter", "Start a new line"),
            new Suggestion("Esc, Ctrl-C", "Interrupt the turn"),
            new Suggestion("Shift-Tab", "Change the permission mode"),
            new Suggestion("Tab", "Complete a /command or an @path"),
            new Suggestion("↑ ↓, Ctrl-R", "Recall or search earlier prompts"),
            new Suggestion("Ctrl-W, -U, -K", "Cut a word, to the line's start, to its end"),
            new Suggestion("Ctrl-Y", "Put back what was cut"),
            new Suggestion("Ctrl-Z", "Go to the shell; fg comes back"),
            new Suggestion("Ctrl-D", "Leave"));

    private Help() {}

    static List<Line> render(List<Suggestion> commands, int width) {
        List<Line> lines = new ArrayList<>();
        commands.forEach(command -> lines.addAll(entry(command, width)));
        lines.add(Line.EMPTY);
        KEYS.forEach(key -> lines.addAll(entry(key, width)));
        return lines;
    }

    private static List<Line> entry(Suggestion entry, int width) {
        Line name = Line.of("  " + entry.text() + " ", Theme.ACCENT).padded(Math.min(NAME_WIDTH, width / 3));
        return entry.description().isEmpty()
                ? List.of(name)
                : Lines.marked(name, entry.description(), Theme.PLAIN, width);
    }
}

package dev.gyre.cli.terminal.edit;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The suggestions for the {@code /command} or {@code @path} at the cursor. */
public final class CompletionMenu {
    private static final int MAX_ROWS = 6;

    private final Supplier<List<Suggestion>> commands;
    private final PathSuggestions paths;
    private List<Suggestion> suggestions = List.of();
    private int selected;

    public CompletionMenu(Supplier<List<Suggestion>> commands, PathSuggestions paths) {
        this.commands = commands;
        this.paths = paths;
    }

    boolean isOpen() {
        return !suggestions.isEmpty();
    }

    void close() {
        suggestions = List.of();
    }

    void update(TextField field) {
        String word = field.word();
        selected = 0;
        if (word.startsWith("/") && field.wordStart() == 0) {
            suggestions = commands.get().stream()
                    .filter(command -> command.text().startsWith(word))
                    .toList();
        } else {
            suggestions = word.startsWith("@") ? paths.suggest(word.substring(1)) : List.of();
        }
    }

    void move(int step) {
        selected = Math.floorMod(selected + step, suggestions.size());
    }

    /** Returns whether the selected suggestion is just what has been typed. */
    boolean isTyped(TextField field) {
        return suggestions.get(selected).text().equals(field.word());
    }

    boolean offersCommands() {
        return suggestions.get(selected).text().startsWith("/");
    }

    void complete(TextField field) {
        field.replace(
                field.wordStart(), field.cursor(), suggestions.get(selected).completion());
        update(field);
    }

    List<Line> lines() {
        int nameWidth = suggestions.stream()
                .mapToInt(each -> Line.of(each.text()).width())
                .max()
                .orElse(0);
        return IntStream.range(Lines.windowStart(selected, suggestions.size(), MAX_ROWS), suggestions.size())
                .limit(MAX_ROWS)
                .mapToObj(index -> line(suggestions.get(index), index == selected, nameWidth))
                .toList();
    }

    private static Line line(Suggestion suggestion, boolean isSelected, int nameWidth) {
        Line name = isSelected ? Line.of("▸ " + suggestion.text(), Theme.ACCENT) : Line.of("  " + suggestion.text());
        return suggestion.description().isEmpty()
                ? name
                : name.padded(nameWidth + 4).plus(suggestion.description(), Theme.DIM);
    }
}

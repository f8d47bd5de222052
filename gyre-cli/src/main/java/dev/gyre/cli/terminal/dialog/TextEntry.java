package dev.gyre.cli.terminal.dialog;

import dev.gyre.cli.terminal.edit.TextField;
import dev.gyre.cli.terminal.screen.Area;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cli.terminal.ui.Dialog;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Asks for a text until it is valid. Dismissing it gives none. */
public final class TextEntry implements Dialog<Optional<String>> {
    private final TextField field = new TextField();
    private final String label;
    private final UnaryOperator<String> objection;
    private String problem = "";

    /** {@code objection} says what is wrong with a text, or returns an empty one. */
    public TextEntry(String label, String initial, UnaryOperator<String> objection) {
        this.label = label;
        this.objection = objection;
        field.set(initial);
    }

    @Override
    public List<Line> subject(int width) {
        return List.of();
    }

    @Override
    public Frame frame(Area area) {
        Line hint = problem.isEmpty()
                ? Line.of("  enter sends · esc cancels", Theme.DIM)
                : Line.of("  " + problem, Theme.BAD);
        return field.frame(Line.of("❯ ", Theme.ACCENT), area)
                .under(Lines.wrapped(label, Theme.STRONG, area.width()))
                .over(List.of(hint));
    }

    @Override
    public Optional<Optional<String>> press(Key key) {
        field.press(key);
        problem = key.is(Key.Kind.ENTER) ? objection.apply(field.text()) : "";
        return key.is(Key.Kind.ENTER) && problem.isEmpty() ? Optional.of(Optional.of(field.text())) : Optional.empty();
    }

    @Override
    public Optional<String> dismissed() {
        return Optional.empty();
    }

    @Override
    public List<Line> receipt(int width) {
        return Lines.marked(Line.of("  ↳ ", Theme.DIM), label + ": " + field.text(), Theme.DIM, width);
    }
}

package dev.gyre.cli.terminal.question;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The subject of a question: a title and a body beside a bar, which no line of the body can do without. */
final class Card {
    private static final Line BAR = Line.of("┃ ", Theme.CAUTION);

    private Card() {}

    /** Takes and returns lines as a function of the width. */
    static IntFunction<List<Line>> of(String title, IntFunction<List<Line>> body) {
        return width -> {
            int inner = width - BAR.width();
            List<Line> lines = new ArrayList<>(Lines.wrapped(title, Theme.CAUTION.bold(), inner));
            lines.addAll(body.apply(inner));
            return Lines.prefixed(BAR, lines);
        };
    }

    static IntFunction<List<Line>> of(String title, String text) {
        return of(title, width -> Lines.wrapped(text, Theme.PLAIN, width));
    }
}

package dev.gyre.cli.terminal.ui;

import dev.gyre.cli.terminal.text.Line;
import java.util.ArrayList;
import java.util.List;

/** The finished lines that wait to be written. Empty lines never come two in a row between its paragraphs. */
public final class Scrollback {
    private final List<Line> waiting = new ArrayList<>();
    private boolean endsEmpty;

    public void print(List<Line> lines) {
        waiting.addAll(lines);
        endsEmpty = lines.isEmpty() ? endsEmpty : lines.getLast().length() == 0;
    }

    /** Prints lines after an empty one. */
    public void paragraph(List<Line> lines) {
        if (!endsEmpty && !lines.isEmpty()) {
            waiting.add(Line.EMPTY);
        }
        print(lines);
    }

    List<Line> take() {
        List<Line> lines = List.copyOf(waiting);
        waiting.clear();
        return lines;
    }
}

package dev.gyre.cli.terminal.screen;

import dev.gyre.cli.terminal.text.Line;
import java.util.List;

/** Draws without escape sequences. The cursor's line is the only live one, and is rewritten after a carriage return. */
final class DumbScreen implements Screen {
    private String shown = "";
    private int shownWidth;

    @Override
    public boolean showsWholeFrames() {
        return false;
    }

    @Override
    public String update(List<Line> finished, Frame live, int columns) {
        Line line = live.lines().get(live.row());
        String text = line + "\b".repeat(Math.max(0, line.width() - live.column()));
        StringBuilder out = new StringBuilder();
        if (finished.isEmpty() && text.startsWith(shown)) {
            out.append(text, shown.length(), text.length());
        } else {
            out.append('\r').repeat(' ', shownWidth).append('\r');
            finished.forEach(done -> out.append(done).append('\n'));
            out.append(text);
        }
        shown = text;
        shownWidth = line.width();
        return out.toString();
    }
}

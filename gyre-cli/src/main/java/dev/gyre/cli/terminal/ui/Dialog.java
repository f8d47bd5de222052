package dev.gyre.cli.terminal.ui;

import dev.gyre.cli.terminal.screen.Area;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.text.Line;
import java.util.List;
import java.util.Optional;

/** A question that takes the keyboard until it is answered. */
public interface Dialog<T> {
    /** Returns what must be read to answer. It is printed whole and once, so it may be taller than the screen. */
    List<Line> subject(int width);

    Frame frame(Area area);

    /** Returns the answer, if this key gives it. */
    Optional<T> press(Key key);

    /** Returns the answer that Esc gives. */
    T dismissed();

    /** Returns what stays on the screen once the question is answered. */
    List<Line> receipt(int width);
}

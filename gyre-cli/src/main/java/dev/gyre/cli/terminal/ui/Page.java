package dev.gyre.cli.terminal.ui;

import dev.gyre.cli.terminal.screen.Area;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.text.Line;
import java.util.List;

/** What fills the live lines and takes the keys while no dialog does. */
public interface Page {
    /** Returns the lines that say what is going on. They stay in view above the input. */
    List<Line> activity(Area area);

    Frame input(Area area);

    /** Prints what has become final since the last frame. */
    void settle();

    void press(Key key);

    /** Returns whether frames change with time alone. */
    boolean isAnimated();
}

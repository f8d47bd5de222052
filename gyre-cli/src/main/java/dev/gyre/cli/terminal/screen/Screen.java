package dev.gyre.cli.terminal.screen;

import dev.gyre.cli.terminal.text.Line;
import java.util.List;
import java.util.Map;

/** Finished lines, which are written once, above a few live ones, which change. For one thread at a time. */
public interface Screen {
    /** Returns what to write to the terminal to add finished lines and bring the live ones up to date. */
    String update(List<Line> finished, Frame live, int columns);

    /** Returns whether all of a frame is shown, rather than only the cursor's line. */
    boolean showsWholeFrames();

    /** Returns the screen that suits {@code TERM} and {@code NO_COLOR}. */
    static Screen of(Map<String, String> environment) {
        return environment.getOrDefault("TERM", "dumb").equals("dumb")
                ? new DumbScreen()
                : new AnsiScreen(environment.getOrDefault("NO_COLOR", "").isEmpty());
    }
}

package dev.gyre.cli.terminal.screen;

/**
 * A key that was pressed, or a paste.
 *
 * @param text what {@link Kind#TEXT} and {@link Kind#PASTE} insert
 */
public record Key(Kind kind, String text) {
    /** Keys by what they mean, since terminals and habits offer several for most. */
    public enum Kind {
        TEXT,
        PASTE,
        ENTER,
        NEW_LINE,
        TAB,
        BACK_TAB,
        ESCAPE,
        UP,
        DOWN,
        LEFT,
        RIGHT,
        WORD_LEFT,
        WORD_RIGHT,
        HOME,
        END,
        BACKSPACE,
        DELETE,
        CUT_WORD_LEFT,
        CUT_WORD_RIGHT,
        CUT_TO_START,
        CUT_TO_END,
        YANK,
        SEARCH,
        CONTROL_C,
        CONTROL_D,
        SUSPEND,
        UNKNOWN
    }

    public static Key of(Kind kind) {
        return new Key(kind, "");
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    /** Returns whether this is Esc or Ctrl-C. */
    public boolean cancels() {
        return kind == Kind.ESCAPE || kind == Kind.CONTROL_C;
    }
}

package dev.gyre.cli.terminal.text;

import org.jline.utils.AttributedStyle;

/** The styles, by meaning. They use the terminal's own eight colours, so they suit light and dark backgrounds. */
public final class Theme {
    public static final AttributedStyle PLAIN = AttributedStyle.DEFAULT;
    public static final AttributedStyle STRONG = PLAIN.bold();
    public static final AttributedStyle DIM = PLAIN.faint();
    public static final AttributedStyle ACCENT = PLAIN.foreground(AttributedStyle.CYAN);
    public static final AttributedStyle GOOD = PLAIN.foreground(AttributedStyle.GREEN);
    public static final AttributedStyle CAUTION = PLAIN.foreground(AttributedStyle.YELLOW);
    public static final AttributedStyle BAD = PLAIN.foreground(AttributedStyle.RED);
    public static final AttributedStyle KEYWORD = PLAIN.foreground(AttributedStyle.MAGENTA);

    private Theme() {}
}

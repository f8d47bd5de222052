package dev.gyre.cli.io;

/** Keeps text from the model, files or tools from steering a terminal. */
public final class ControlCharacters {
    private static final char CONTROL_PICTURES = '\u2400';

    private ControlCharacters() {}

    /** Replaces each control or direction-changing character, but for line feeds and tabs, with a visible one. */
    public static String shown(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (char c : text.replace("\r\n", "\n").toCharArray()) {
            if (c < ' ' && c != '\n' && c != '\t') {
                shown.append((char) (CONTROL_PICTURES + c));
            } else if ((c >= '\u007F' && c <= '\u009F')
                    || (c >= 0x202A && c <= 0x202E)
                    || (c >= 0x2066 && c <= 0x2069)) {
                shown.append("\\u%04x".formatted((int) c));
            } else {
                shown.append(c);
            }
        }
        return shown.toString();
    }
}

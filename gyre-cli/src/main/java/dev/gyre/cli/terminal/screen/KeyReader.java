package dev.gyre.cli.terminal.screen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.cli.terminal.screen.Key.Kind;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.Duration;

/** Turns a terminal's input into keys. A sequence that is not known is swallowed whole, so none of it is typed. */
public final class KeyReader {
    private static final char ESCAPE = '\033';
    private static final String PASTE_START = "200~";
    private static final String PASTE_END = "\033[201~";
    private static final int MAX_SEQUENCE_LENGTH = 64;

    /** How long the rest of a sequence may take to arrive before its first character counts as the Esc key. */
    private static final Duration ESCAPE_WAIT = Duration.ofMillis(25);

    private final Reader input;

    public KeyReader(InputStream input) {
        this.input = new BufferedReader(new InputStreamReader(input, UTF_8));
    }

    /**
     * Waits for a key.
     *
     * @throws EOFException if the terminal is gone
     */
    public Key read() throws IOException, InterruptedException {
        char first = next();
        if (first == ESCAPE) {
            return afterEscape();
        } else if (Character.isISOControl(first)) {
            return Key.of(control(first));
        }
        return new Key(Kind.TEXT, Character.isHighSurrogate(first) ? "" + first + next() : String.valueOf(first));
    }

    private Key afterEscape() throws IOException, InterruptedException {
        if (!input.ready()) {
            Thread.sleep(ESCAPE_WAIT);
        }
        if (!input.ready()) {
            return Key.of(Kind.ESCAPE);
        }
        input.mark(1);
        char second = next();
        if (second == '[' || second == 'O') {
            String sequence = readSequence();
            return sequence.equals(PASTE_START) ? readPaste() : Key.of(named(sequence));
        } else if (second == ESCAPE) {
            input.reset();
            return Key.of(Kind.ESCAPE);
        }
        return Key.of(withAlt(second));
    }

    private String readSequence() throws IOException {
        StringBuilder sequence = new StringBuilder();
        char last;
        do {
            last = next();
            sequence.append(last);
        } while (last >= ' ' && last < '@' && sequence.length() < MAX_SEQUENCE_LENGTH);
        return sequence.toString();
    }

    private Key readPaste() throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.indexOf(PASTE_END, text.length() - PASTE_END.length()) < 0) {
            text.append(next());
        }
        text.setLength(text.length() - PASTE_END.length());
        return new Key(Kind.PASTE, text.toString().replace("\r\n", "\n").replace('\r', '\n'));
    }

    private char next() throws IOException {
        int character = input.read();
        if (character < 0) {
            throw new EOFException();
        }
        return (char) character;
    }

    /** Flipping this bit gives the letter that was pressed with Ctrl, and {@code ?} for DEL. */
    private static Kind control(char character) {
        return switch (character ^ 0x40) {
            case 'A' -> Kind.HOME;
            case 'B' -> Kind.LEFT;
            case 'C' -> Kind.CONTROL_C;
            case 'D' -> Kind.CONTROL_D;
            case 'E' -> Kind.END;
            case 'F' -> Kind.RIGHT;
            case 'H', '?' -> Kind.BACKSPACE;
            case 'I' -> Kind.TAB;
            case 'J' -> Kind.NEW_LINE;
            case 'K' -> Kind.CUT_TO_END;
            case 'M' -> Kind.ENTER;
            case 'N' -> Kind.DOWN;
            case 'P' -> Kind.UP;
            case 'R' -> Kind.SEARCH;
            case 'U' -> Kind.CUT_TO_START;
            case 'W' -> Kind.CUT_WORD_LEFT;
            case 'Y' -> Kind.YANK;
            case 'Z' -> Kind.SUSPEND;
            default -> Kind.UNKNOWN;
        };
    }

    private static Kind withAlt(char character) {
        return switch (character) {
            case '\r', '\n' -> Kind.NEW_LINE;
            case 'b' -> Kind.WORD_LEFT;
            case 'f' -> Kind.WORD_RIGHT;
            case 'd' -> Kind.CUT_WORD_RIGHT;
            case '\b', '\177' -> Kind.CUT_WORD_LEFT;
            default -> Kind.UNKNOWN;
        };
    }

    private static Kind named(String sequence) {
        return switch (sequence) {
            case "A" -> Kind.UP;
            case "B" -> Kind.DOWN;
            case "C" -> Kind.RIGHT;
            case "D" -> Kind.LEFT;
            case "H", "1~", "7~" -> Kind.HOME;
            case "F", "4~", "8~" -> Kind.END;
            case "Z" -> Kind.BACK_TAB;
            case "3~" -> Kind.DELETE;
            case "1;3C", "1;5C" -> Kind.WORD_RIGHT;
            case "1;3D", "1;5D" -> Kind.WORD_LEFT;
            case "13;2u", "27;2;13~" -> Kind.NEW_LINE;
            default -> Kind.UNKNOWN;
        };
    }
}

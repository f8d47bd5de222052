package dev.gyre.internal.undo;

import dev.gyre.internal.support.Names;
import java.util.Locale;

/**
 * What is at a path at one moment.
 *
 * @param value a file's hash, a link's target, or why nothing is known
 * @param mode the permission bits of a file or folder
 */
record Version(Kind kind, String value, int mode) {
    static final Version ABSENT = new Version(Kind.ABSENT, "", 0);

    enum Kind {
        ABSENT,
        FILE,
        LINK,
        FOLDER,
        UNKNOWN
    }

    static Version unknown(String reason) {
        return new Version(Kind.UNKNOWN, reason, 0);
    }

    boolean is(Kind wanted) {
        return kind == wanted;
    }

    boolean isKnown() {
        return kind != Kind.UNKNOWN;
    }

    /** Returns whether this is a file or a link: the things that a diff speaks of. */
    boolean hasContent() {
        return kind == Kind.FILE || kind == Kind.LINK;
    }

    /** Returns the stored form, such as {@code file 644 HASH}. */
    String encode() {
        return String.join(" ", Names.of(kind), Integer.toOctalString(mode), value);
    }

    static Version decode(String text) {
        String[] parts = text.split(" ", 3);
        if (parts.length < 3) {
            throw new IllegalArgumentException("not a version: " + text);
        }
        return new Version(Kind.valueOf(parts[0].toUpperCase(Locale.ROOT)), parts[2], Integer.parseInt(parts[1], 8));
    }

    // Written out because the first call of a record's own equals costs a cold JVM tens of milliseconds.
    @Override
    public boolean equals(Object other) {
        return other instanceof Version that && kind == that.kind && mode == that.mode && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode() + mode;
    }
}

package dev.gyre.internal.permission.shell;

import java.util.List;

/**
 * What one command does to files, as far as its words tell.
 *
 * @param depth how far it goes into the folders that it names
 */
public record Effects(Kind kind, List<Word> reads, List<Word> writes, Depth depth) {
    /** How well a command is known. */
    public enum Kind {
        /** Changes nothing, and reads only what is listed. */
        READ_ONLY,
        /** Changes only what is listed. */
        EDIT,
        /** Reads and writes what is listed, and maybe more. */
        OPEN,
        /** As {@link #OPEN}, through an option so unlike the program's usual job that a prefix rule does not cover it. */
        SURPRISING,
        /** An unknown program, whose listed words may or may not be files. */
        UNKNOWN
    }

    /** What happens to the files inside a folder. */
    public enum Depth {
        /** Nothing, or their names are listed. */
        NONE,
        /** Those that git tracks may be shown. */
        TRACKED,
        /** All are read or changed. */
        ALL
    }

    static Effects reading(boolean readOnly, List<Word> files, Depth depth) {
        return new Effects(readOnly ? Kind.READ_ONLY : Kind.OPEN, files, List.of(), depth);
    }

    static Effects unknown(List<Word> mentioned) {
        return new Effects(Kind.UNKNOWN, mentioned, List.of(), Depth.NONE);
    }

    Effects as(Kind other) {
        return new Effects(other, reads, writes, depth);
    }
}

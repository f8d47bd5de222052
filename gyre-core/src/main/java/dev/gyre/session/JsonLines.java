package dev.gyre.session;

import dev.gyre.internal.store.StoreRules;
import dev.gyre.internal.support.ByteLines;
import dev.gyre.session.SessionStore.RecordVisitor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Reads a file line by line, holding one line at a time. */
final class JsonLines {

    private JsonLines() {}

    /**
     * Hands over the lines from a position on. A last line without its line end counts. A line over the record limit
     * can only be damage, and is handed over cut short.
     *
     * @return how many lines were passed
     */
    static long read(Path file, long from, RecordVisitor visitor) throws IOException {
        try (InputStream in = new FileInputStream(file.toFile())) {
            ByteLines lines = new ByteLines(in, StoreRules.MAX_RECORD_BYTES);
            long passed = 0;
            while (lines.next()) {
                long position = passed++;
                if (position >= from && !visitor.visit(position, lines.copy())) {
                    break;
                }
            }
            return passed;
        }
    }
}

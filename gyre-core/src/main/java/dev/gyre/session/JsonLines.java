package dev.gyre.session;

import dev.gyre.internal.store.StoreRules;
import dev.gyre.session.SessionStore.RecordVisitor;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Reads a file line by line, holding one line at a time. */
final class JsonLines {
    private static final int CHUNK_BYTES = 32 * 1024;

    private JsonLines() {}

    /**
     * Hands over the lines from a position on. A last line without its line end counts. A line over the record limit
     * can only be damage, and is handed over cut short.
     *
     * @return how many lines were passed
     */
    static long read(Path file, long from, RecordVisitor visitor) throws IOException {
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] chunk = new byte[CHUNK_BYTES];
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            long position = 0;
            boolean unfinished = false;
            for (int length = in.read(chunk); length > 0; length = in.read(chunk)) {
                // As Latin-1 each byte is one char, and String.indexOf is fast even before the JIT has run.
                String text = new String(chunk, 0, length, StandardCharsets.ISO_8859_1);
                for (int start = 0; start < length; ) {
                    int lineEnd = text.indexOf('\n', start);
                    unfinished = lineEnd < 0;
                    int end = unfinished ? length : lineEnd;
                    if (position >= from) {
                        line.write(chunk, start, Math.min(end - start, StoreRules.MAX_RECORD_BYTES - line.size()));
                        if (!unfinished && !visitor.visit(position, take(line))) {
                            return position + 1;
                        }
                    }
                    position += unfinished ? 0 : 1;
                    start = end + 1;
                }
            }
            if (unfinished && position >= from) {
                visitor.visit(position, take(line));
            }
            return unfinished ? position + 1 : position;
        }
    }

    private static byte[] take(ByteArrayOutputStream line) {
        byte[] record = line.toByteArray();
        line.reset();
        return record;
    }
}

package dev.gyre.internal.tool.search;

import dev.gyre.internal.file.Encoding;
import dev.gyre.internal.file.LineReader;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.tool.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Shows matching lines as grep does, {@code 7:match} and {@code 8-context}, under the name of their file, which is
 * given once to spare tokens.
 */
record Excerpts(long before, long after, boolean numbered, boolean partsOnly) {
    private static final int MAX_LINE_CHARS = 500;
    private static final long MAX_CONTEXT = 1_000;

    private record Hit(long line, String text) {}

    static Excerpts of(Input input) {
        long around = input.count("context", input.count("-C", 0));
        return new Excerpts(
                Math.min(MAX_CONTEXT, input.count("-B", around)),
                Math.min(MAX_CONTEXT, input.count("-A", around)),
                input.flag("-n", true),
                input.flag("-o", false));
    }

    /** Adds a result for each hit in the file. */
    void list(Path file, String name, FileScanner scanner, Listing listing) throws IOException {
        List<Hit> hits = new ArrayList<>();
        Encoding encoding = scanner.scan(file, (line, text) -> {
                    if (!listing.skips()) {
                        hits.add(new Hit(line, Texts.head(text, MAX_LINE_CHARS)));
                    }
                    return hits.size() < listing.wanted();
                })
                .orElse(Encoding.PLAIN);
        try (LineReader lines = new LineReader(() -> Files.newInputStream(file), encoding)) {
            for (int i = 0; i < hits.size() && !listing.isFull(); i++) {
                Hit hit = hits.get(i);
                long nextHit = i + 1 < hits.size() ? hits.get(i + 1).line() : Long.MAX_VALUE;
                String shown = partsOnly ? label(hit.line(), ':') + hit.text() : around(hit.line(), nextHit, lines);
                listing.add(i == 0 ? name + "\n" + shown : shown);
            }
        }
    }

    private String around(long hit, long nextHit, LineReader lines) throws IOException {
        StringJoiner text = new StringJoiner("\n");
        if (before + after > 0 && lines.number() > 0 && hit - before > lines.number() + 1) {
            text.add("--");
        }
        lines.skipTo(hit - before);
        while (lines.number() < Math.min(hit + after, nextHit - 1) && lines.hasNext()) {
            LineReader.Line line = lines.next(MAX_LINE_CHARS);
            text.add(label(line.number(), line.number() == hit ? ':' : '-') + line.shown());
        }
        return text.toString();
    }

    private String label(long line, char mark) {
        return numbered ? Long.toString(line) + mark : "";
    }
}

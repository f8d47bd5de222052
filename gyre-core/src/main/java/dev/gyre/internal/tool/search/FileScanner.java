package dev.gyre.internal.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import dev.gyre.internal.file.Encoding;
import dev.gyre.internal.support.TextLines;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Finds a pattern in one file after another, a buffer of whole lines at a time. For one thread. */
final class FileScanner {
    /** The longest line, or the largest file that must be searched in one piece. */
    private static final int MAX_BUFFER = 64 * 1024 * 1024;

    /** Takes matches in order, and returns whether it wants more. */
    @FunctionalInterface
    interface Hits {
        /** {@code text} is what matched if the scanner looks for parts, and else empty. */
        boolean accept(long line, String text);
    }

    private final Regex regex;
    private final boolean parts;
    private final Runnable checkTime;
    private byte[] buffer = new byte[64 * 1024];
    private int filled;
    private long line;

    /** With {@code parts}, a hit is a match; without, a line that a match touches. */
    FileScanner(Regex regex, boolean parts, Runnable checkTime) {
        this.regex = regex;
        this.parts = parts;
        this.checkTime = checkTime;
    }

    /** Returns the file's encoding, or nothing for a binary file, which is not searched. */
    Optional<Encoding> scan(Path file, Hits hits) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            filled = in.readNBytes(buffer, 0, buffer.length);
            line = 1;
            Optional<Encoding> encoding = Encoding.declared(buffer, filled);
            if (encoding.isPresent()) {
                scan(in, encoding.get(), hits);
            }
            return encoding;
        }
    }

    private void scan(InputStream in, Encoding encoding, Hits hits) throws IOException {
        if (encoding.isWide() || regex.multiline()) {
            while (filled == buffer.length) {
                refill(in, 0);
            }
        }
        int start = encoding.markLength();
        if (encoding.isWide()) {
            byte[] narrow = new String(buffer, start, filled - start, encoding.charset()).getBytes(UTF_8);
            search(narrow, 0, narrow.length, hits);
            return;
        }
        while (filled == buffer.length) {
            int end = filled;
            while (end > 0 && buffer[end - 1] != '\n') {
                end--;
            }
            if (end > 0) {
                if (!search(buffer, start, end, hits)) {
                    return;
                }
                for (int i = 0; i < end; i++) {
                    line += buffer[i] == '\n' ? 1 : 0;
                }
                start = 0;
            }
            refill(in, end);
        }
        search(buffer, start, filled, hits);
    }

    /** Drops the bytes that were used, or grows if none were, and reads on. */
    private void refill(InputStream in, int used) throws IOException {
        checkTime.run();
        if (used == 0) {
            if (buffer.length >= MAX_BUFFER) {
                throw new IOException("Too large to search in one piece");
            }
            buffer = Arrays.copyOf(buffer, buffer.length * 2);
        }
        filled -= used;
        System.arraycopy(buffer, used, buffer, 0, filled);
        filled += in.readNBytes(buffer, filled, buffer.length - filled);
    }

    private boolean search(byte[] bytes, int from, int to, Hits hits) {
        Sieve sieve = new Sieve(regex.haystack(bytes, to), regex.needles());
        int candidate = sieve.next(from);
        if (regex.multiline()) {
            return candidate < to
                    && searchAcrossLines(new String(bytes, from, to - from, UTF_8).replace("\r\n", "\n"), hits);
        }
        long number = line;
        int start = from;
        while (candidate < to) {
            int end = sieve.lineEnd(start);
            if (candidate <= end) {
                if (!searchLine(bytes, start, end, number, hits)) {
                    return false;
                }
                candidate = sieve.next(end + 1);
            }
            start = end + 1;
            number++;
        }
        return true;
    }

    private boolean searchLine(byte[] bytes, int start, int end, long number, Hits hits) {
        if (regex.needlesSuffice() && !parts) {
            return hits.accept(number, "");
        }
        if (!regex.filter().passes(bytes, start, end)) {
            return true;
        }
        int length = end - start - (end > start && bytes[end - 1] == '\r' ? 1 : 0);
        Matcher matcher = regex.matcher(new String(bytes, start, length, UTF_8), checkTime);
        if (!parts) {
            return !matcher.find() || hits.accept(number, "");
        }
        while (matcher.find()) {
            if (matcher.end() > matcher.start() && !hits.accept(number, matcher.group())) {
                return false;
            }
        }
        return true;
    }

    private boolean searchAcrossLines(String text, Hits hits) {
        Sieve lines = new Sieve(text, List.of());
        Matcher matcher = regex.matcher(text, checkTime);
        long number = 1;
        long reported = 0;
        int end = lines.lineEnd(0);
        while (matcher.find() && matcher.start() < text.length()) {
            for (; end < matcher.start(); number++) {
                end = lines.lineEnd(end + 1);
            }
            long last =
                    number + (parts ? 0 : TextLines.numberAt(matcher.group(), matcher.end() - matcher.start() - 1) - 1);
            for (long touched = parts ? number : Math.max(number, reported + 1); touched <= last; touched++) {
                if (!hits.accept(touched, parts ? matcher.group() : "")) {
                    return false;
                }
            }
            reported = last;
        }
        return true;
    }

    /** Finds the places where a needle starts, passing over the text once for each. Without needles, any place will do. */
    private static final class Sieve {
        private final String text;
        private final List<String> needles;
        private final int[] found;

        Sieve(String text, List<String> needles) {
            this.text = text;
            this.needles = needles;
            this.found = new int[needles.size()];
            Arrays.fill(found, -1);
        }

        /** Returns the length of the text, or more, if there is no further place. */
        int next(int from) {
            int nearest = needles.isEmpty() ? from : text.length();
            for (int i = 0; i < found.length; i++) {
                if (found[i] < from) {
                    found[i] = orEnd(text.indexOf(needles.get(i), from));
                }
                nearest = Math.min(nearest, found[i]);
            }
            return nearest;
        }

        int lineEnd(int from) {
            return orEnd(text.indexOf('\n', from));
        }

        private int orEnd(int index) {
            return index < 0 ? text.length() : index;
        }
    }
}

package dev.gyre.internal.file;

import dev.gyre.error.GyreException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A pattern for paths: {@code *}, {@code ?} and {@code [a-z]} within a name, and {@code **} for any number of names.
 * Matching takes at most the product of the two lengths, whatever the pattern.
 */
public final class Glob {
    private static final String ANY_NAMES = "**";
    private static final int MAX_ALTERNATIVES = 1_000;

    private static final String SPECIAL = "*?[]\\";

    private final String[] parts;

    /** The plain text at either end of the last part. An ignore file has hundreds of rules, and most fail on these. */
    private final String lastStart;

    private final String lastEnd;

    private Glob(String[] parts) {
        this.parts = parts;
        String last = parts.length == 0 ? "" : parts[parts.length - 1];
        int[] special = IntStream.range(0, last.length())
                .filter(at -> SPECIAL.indexOf(last.charAt(at)) >= 0)
                .toArray();
        this.lastStart = special.length == 0 ? last : last.substring(0, special[0]);
        this.lastEnd = special.length == 0 ? "" : last.substring(special[special.length - 1] + 1);
    }

    /** Takes braces literally, as git does. A last {@code **} needs at least one name. */
    public static Glob of(String pattern) {
        String whole = pattern.endsWith("/**") || pattern.equals(ANY_NAMES) ? pattern + "/*" : pattern;
        return new Glob(Arrays.stream(whole.split("/"))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toArray(String[]::new));
    }

    /** Takes a line of {@code .gitignore}, where a pattern without a slash matches at any depth. */
    public static Glob floating(String pattern) {
        return of(pattern.contains("/") ? pattern : "**/" + pattern);
    }

    /** Returns the patterns that braces stand for: {@code a.{b,c}} gives {@code a.b} and {@code a.c}. */
    public static List<String> expandBraces(String pattern) {
        List<String> done = new ArrayList<>();
        Deque<String> open = new ArrayDeque<>(List.of(pattern));
        while (!open.isEmpty()) {
            String next = open.removeFirst();
            List<Integer> marks = firstBraces(next);
            if (marks.isEmpty()) {
                done.add(next);
            }
            for (int i = 1; i < marks.size(); i++) {
                open.add(next.substring(0, marks.getFirst())
                        + next.substring(marks.get(i - 1) + 1, marks.get(i))
                        + next.substring(marks.getLast() + 1));
            }
            if (done.size() + open.size() > MAX_ALTERNATIVES) {
                throw new GyreException("The pattern has more than " + MAX_ALTERNATIVES + " alternatives.");
            }
        }
        return done;
    }

    /** Returns whether the path made of the names from {@code first} on matches. */
    public boolean matches(List<String> names, int first) {
        return (names.isEmpty() || mayEndIn(names.getLast())) && matchesEach(names, first);
    }

    private boolean mayEndIn(String name) {
        return name.startsWith(lastStart) && name.endsWith(lastEnd);
    }

    private boolean matchesEach(List<String> names, int first) {
        int part = 0;
        int name = first;
        int retryPart = -1;
        int retryName = 0;
        while (name < names.size()) {
            if (part < parts.length && parts[part].equals(ANY_NAMES)) {
                retryPart = ++part;
                retryName = name;
            } else if (part < parts.length && Wildcard.FILE_NAME.matches(parts[part], names.get(name))) {
                part++;
                name++;
            } else if (retryPart >= 0) {
                part = retryPart;
                name = ++retryName;
            } else {
                return false;
            }
        }
        return part == parts.length;
    }

    /** Returns whether something inside this folder could match. */
    public boolean reaches(List<String> folder) {
        for (int i = 0; i < folder.size(); i++) {
            if (i < parts.length && parts[i].equals(ANY_NAMES)) {
                return true;
            }
            if (i >= parts.length - 1 || !Wildcard.FILE_NAME.matches(parts[i], folder.get(i))) {
                return false;
            }
        }
        return true;
    }

    /** Returns the indexes of the first opening brace, its commas and its closing brace, or none. */
    private static List<Integer> firstBraces(String pattern) {
        List<Integer> marks = new ArrayList<>();
        int depth = 0;
        int at = 0;
        while (at < pattern.length()) {
            char c = pattern.charAt(at);
            if ((c == '{' && ++depth == 1) || (c == ',' && depth == 1)) {
                marks.add(at);
            } else if (c == '}' && depth > 0 && --depth == 0) {
                marks.add(at);
                return marks;
            }
            at += c == '\\' ? 2 : 1;
        }
        return List.of();
    }
}

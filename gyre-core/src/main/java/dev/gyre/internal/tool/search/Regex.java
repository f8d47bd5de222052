package dev.gyre.internal.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.gyre.internal.tool.Input;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/**
 * Grep's pattern. RE2 matches in linear time, but slowly, so text is first sifted for the literals that a match must
 * hold, by the JDK's vectorised search, and then by a {@link LineFilter}.
 *
 * @param needles the literals as UTF-8, a byte to a char, in lower case if {@code foldsCase}
 * @param needlesSuffice whether a line that holds one is sure to match
 */
record Regex(
        Pattern pattern,
        List<String> needles,
        boolean needlesSuffice,
        LineFilter filter,
        boolean foldsCase,
        boolean multiline) {
    private static final int MAX_LENGTH = 10_000;
    private static final int MAX_SIZE = 50_000;
    private static final int UNWATCHED_CHARS = 256;

    static Regex compile(String text, boolean ignoreCase, boolean multiline) {
        if (text.length() > MAX_LENGTH) {
            throw Input.invalid("pattern", "is longer than " + MAX_LENGTH + " characters");
        }
        boolean hasFlags = text.replace("(?:", "").contains("(?");
        boolean foldsCase = ignoreCase || CaseFolding.isSwitchedOnIn(text);
        if (foldsCase && CaseFolding.wouldHang(text)) {
            throw Input.invalid(
                    "pattern", "cannot ignore case for a character or range that takes in U+1C80 to U+1C88");
        }
        RegexNode tree = RegexNode.parse(text);
        if (tree.size() > MAX_SIZE) {
            throw Input.invalid("pattern", "repeats too much");
        }
        if (!multiline && text.replace("\\\\", "").contains("\\n") && !text.contains("[")) {
            throw Input.invalid("pattern", "holds a line end, which needs `multiline`");
        }
        Literals literals = Literals.of(tree, foldsCase);
        boolean needlesSuffice = literals.exact() && !hasFlags;
        List<String> needles = literals.texts().stream()
                .map(literal -> foldsCase ? literal.toLowerCase(Locale.ROOT) : literal)
                .map(literal -> new String(literal.getBytes(UTF_8), StandardCharsets.ISO_8859_1))
                .toList();
        int flags = (ignoreCase ? Pattern.CASE_INSENSITIVE : 0) | (multiline ? Pattern.MULTILINE | Pattern.DOTALL : 0);
        try {
            Pattern pattern = Pattern.compile(text, flags);
            LineFilter filter = needlesSuffice || multiline ? LineFilter.PASS_ALL : LineFilter.of(tree, foldsCase);
            return new Regex(pattern, needles, needlesSuffice, filter, foldsCase, multiline);
        } catch (PatternSyntaxException e) {
            throw Input.invalid(
                    "pattern",
                    "is not an RE2 expression, which has no look-around or back-references: " + e.getMessage());
        }
    }

    /** Returns bytes as text in which to look for the needles, at the same indexes. */
    String haystack(byte[] bytes, int length) {
        if (!foldsCase) {
            return new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
        }
        byte[] lower = new byte[length];
        for (int i = 0; i < length; i++) {
            int b = bytes[i];
            lower[i] = (byte) (b | (((('A' - 1 - b) & (b - 'Z' - 1)) >> 8) & 0x20)); // branch-free, so it is vectorised
        }
        return new String(lower, StandardCharsets.ISO_8859_1);
    }

    /** Returns a matcher that runs {@code checkTime} now and then, so that even a huge line cannot hold it up. */
    Matcher matcher(String text, Runnable checkTime) {
        checkTime.run();
        return pattern.matcher(text.length() <= UNWATCHED_CHARS ? text : new Watched(text, checkTime));
    }

    private record Watched(String text, Runnable checkTime) implements CharSequence {
        @Override
        public char charAt(int index) {
            if (index % UNWATCHED_CHARS == 0) {
                checkTime.run();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}

package dev.gyre.internal.file;

/** Matches wildcards in time proportional to pattern times text at worst, so that no pattern can hang a call. */
public enum Wildcard {
    /** {@code *} is any text, and {@code \*} is a star. */
    TEXT,
    /** Also {@code ?}, {@code [a-z]} and a backslash before any character, as in {@code .gitignore}. */
    FILE_NAME,
    FILE_NAME_IN_ANY_CASE;

    /** Only the latest star is ever retried, which is enough. */
    public boolean matches(String pattern, String text) {
        int at = 0;
        int index = 0;
        int retryAt = -1;
        int retryIndex = 0;
        while (index < text.length()) {
            if (at < pattern.length() && pattern.charAt(at) == '*') {
                retryAt = ++at;
                retryIndex = index;
                continue;
            }
            int c = text.codePointAt(index);
            int next = at < pattern.length() ? step(pattern, at, c) : -1;
            if (next >= 0) {
                at = next;
                index += Character.charCount(c);
            } else if (retryAt >= 0) {
                at = retryAt;
                retryIndex += Character.charCount(text.codePointAt(retryIndex));
                index = retryIndex;
            } else {
                return false;
            }
        }
        while (at < pattern.length() && pattern.charAt(at) == '*') {
            at++;
        }
        return at == pattern.length();
    }

    /** Returns the index after the element at {@code at} if it accepts the character, or else -1. */
    private int step(String pattern, int at, int c) {
        char first = pattern.charAt(at);
        if (this != TEXT && first == '?') {
            return at + 1;
        }
        if (this != TEXT && first == '[') {
            boolean negated = pattern.startsWith("!", at + 1) || pattern.startsWith("^", at + 1);
            int start = at + (negated ? 2 : 1);
            int end = pattern.indexOf(']', start + 1);
            if (end >= 0) {
                return inSet(pattern, start, end, c) != negated ? end + 1 : -1;
            }
        }
        boolean escapes = first == '\\' && at + 1 < pattern.length() && (this != TEXT || pattern.charAt(at + 1) == '*');
        int literalAt = escapes ? at + 1 : at;
        int literal = pattern.codePointAt(literalAt);
        return within(c, literal, literal) ? literalAt + Character.charCount(literal) : -1;
    }

    private boolean inSet(String pattern, int start, int end, int c) {
        int at = start;
        while (at < end) {
            int dash = pattern.offsetByCodePoints(at, 1);
            int last = dash + 1 < end && pattern.charAt(dash) == '-' ? dash + 1 : at;
            if (within(c, pattern.codePointAt(at), pattern.codePointAt(last))) {
                return true;
            }
            at = pattern.offsetByCodePoints(last, 1);
        }
        return false;
    }

    private boolean within(int c, int first, int last) {
        return (c >= first && c <= last)
                || (this == FILE_NAME_IN_ANY_CASE
                        && (FILE_NAME.within(Character.toLowerCase(c), first, last)
                                || FILE_NAME.within(Character.toUpperCase(c), first, last)));
    }
}

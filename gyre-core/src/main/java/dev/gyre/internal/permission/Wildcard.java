package dev.gyre.internal.permission;

/** Matches wildcards in time proportional to pattern times text at worst, so that no rule can hang a call. */
enum Wildcard {
    /** {@code *} is any text, and {@code \*} is a star. */
    TEXT,
    /** Also {@code ?}, {@code [a-z]} and a backslash before any character, as in {@code .gitignore}. */
    FILE_NAME,
    FILE_NAME_IN_ANY_CASE;

    boolean matches(String pattern, String text) {
        int at = 0;
        int afterStar = -1;
        int starText = 0;
        for (int i = 0; i < text.length(); ) {
            if (at < pattern.length() && pattern.charAt(at) == '*') {
                afterStar = ++at;
                starText = i;
                continue;
            }
            at = at < pattern.length() ? step(pattern, at, text.charAt(i)) : -1;
            if (at >= 0) {
                i++;
            } else if (afterStar < 0) {
                return false;
            } else {
                at = afterStar;
                i = ++starText;
            }
        }
        while (at < pattern.length() && pattern.charAt(at) == '*') {
            at++;
        }
        return at == pattern.length();
    }

    /** Returns where the pattern goes on if its next element accepts the character, or else -1. */
    private int step(String pattern, int at, char c) {
        char expected = pattern.charAt(at);
        if (expected == '\\' && at + 1 < pattern.length() && (this != TEXT || pattern.charAt(at + 1) == '*')) {
            return within(c, pattern.charAt(at + 1), pattern.charAt(at + 1)) ? at + 2 : -1;
        }
        int close = this != TEXT && expected == '[' ? pattern.indexOf(']', at + 2) : -1;
        if (close > 0) {
            return inSet(pattern.substring(at + 1, close), c) ? close + 1 : -1;
        }
        return (this != TEXT && expected == '?') || within(c, expected, expected) ? at + 1 : -1;
    }

    private boolean inSet(String set, char c) {
        boolean negated = set.charAt(0) == '!' || set.charAt(0) == '^';
        for (int i = negated ? 1 : 0; i < set.length(); i++) {
            char first = set.charAt(i);
            i += i + 2 < set.length() && set.charAt(i + 1) == '-' ? 2 : 0;
            if (within(c, first, set.charAt(i))) {
                return !negated;
            }
        }
        return negated;
    }

    private boolean within(char c, char first, char last) {
        return (c >= first && c <= last)
                || (this == FILE_NAME_IN_ANY_CASE
                        && (FILE_NAME.within(Character.toLowerCase(c), first, last)
                                || FILE_NAME.within(Character.toUpperCase(c), first, last)));
    }
}

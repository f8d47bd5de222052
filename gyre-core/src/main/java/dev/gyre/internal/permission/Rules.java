package dev.gyre.internal.permission;

import java.util.ArrayList;
import java.util.List;

/** Rules as flags and front matter write them. */
public final class Rules {
    private Rules() {}

    /** Splits a list of rules at the commas and spaces that stand outside parentheses. */
    public static List<String> split(String list) {
        List<String> rules = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i <= list.length(); i++) {
            if (i == list.length() || (depth == 0 && separatesAt(list, i))) {
                if (i > start) {
                    rules.add(list.substring(start, i));
                }
                start = i + 1;
            } else if (!list.startsWith("\\", i - 1)) {
                depth += list.charAt(i) == '(' ? 1 : list.charAt(i) == ')' && depth > 0 ? -1 : 0;
            }
        }
        return rules;
    }

    private static boolean separatesAt(String list, int i) {
        return list.charAt(i) == ',' || Character.isWhitespace(list.charAt(i));
    }
}

package dev.gyre.internal.tool.search;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.tool.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads RE2's syntax, and makes what it can of malformed text. For one use. */
final class RegexParser {
    private static final int MAX_DEPTH = 100;

    /** The empty things between an atom and its repetition mean nothing to RE2. */
    private static final Pattern REPEAT = Pattern.compile(
            "(?:\\\\Q\\\\E|\\(\\?[a-zA-Z-]*\\))*+(?:([*+?])|\\{(0|[1-9]\\d{0,8})(,(0|[1-9]\\d{0,8})?)?})\\??");

    private static final Pattern GROUP_START = Pattern.compile("\\((?:\\?(?:P?<\\w+>|[a-zA-Z-]*:?))?");
    private static final Pattern QUOTED = Pattern.compile("(?s)\\\\Q(.*?)(?:\\\\E|\\z)");
    private static final Pattern ANCHOR = Pattern.compile("[$^]|\\\\[AbBz]");
    private static final Pattern ONE_OF = Pattern.compile(
            "(?s)\\\\(?:[pPx]\\{[^}]*}|[pP].|x..|[0-7]{1,3}|[a-zA-Z0-9])|\\[\\^?+]?+(?:\\[:\\^?[a-z]+:]|\\\\.|[^]])*+]|\\.");

    private final String regex;
    private int at;

    RegexParser(String regex) {
        this.regex = regex;
    }

    RegexNode choice(int depth) {
        if (depth > MAX_DEPTH) {
            throw Input.invalid("pattern", "is nested too deeply");
        }
        List<RegexNode> branches = new ArrayList<>();
        do {
            branches.add(sequence(depth));
        } while (skip("|"));
        return new RegexNode.Choice(branches);
    }

    private RegexNode sequence(int depth) {
        List<RegexNode> parts = new ArrayList<>();
        while (at < regex.length() && !regex.startsWith("|", at) && !(depth > 0 && regex.startsWith(")", at))) {
            Matcher quoted = take(QUOTED);
            if (quoted == null) {
                parts.add(atom(depth));
            } else {
                quoted.group(1).codePoints().forEach(c -> parts.add(new RegexNode.Literal(c)));
            }
            for (int repeats = 0; !parts.isEmpty() && repeatLast(parts); repeats++) {
                if (repeats > 2) {
                    throw Input.invalid("pattern", "repeats a repetition");
                }
            }
        }
        return new RegexNode.Sequence(parts);
    }

    private RegexNode atom(int depth) {
        if (take(GROUP_START) != null) {
            RegexNode inner = choice(depth + 1);
            skip(")");
            return inner;
        }
        if (take(ANCHOR) != null) {
            return new RegexNode.Anchor();
        }
        Matcher oneOf = take(ONE_OF);
        if (oneOf != null) {
            return new RegexNode.OneOf(oneOf.group());
        }
        at += regex.startsWith("\\", at) && at + 1 < regex.length() ? 1 : 0;
        int codePoint = regex.codePointAt(at);
        at += Character.charCount(codePoint);
        return new RegexNode.Literal(codePoint);
    }

    private boolean repeatLast(List<RegexNode> parts) {
        Matcher repeat = take(REPEAT);
        if (repeat == null) {
            return false;
        }
        String sign = repeat.group(1);
        if (sign != null) {
            parts.add(new RegexNode.Repeat(parts.removeLast(), sign.equals("+") ? 1 : 0, sign.equals("?") ? 1 : -1));
        } else {
            int least = Integer.parseInt(repeat.group(2));
            int most = repeat.group(3) == null ? least : Integer.parseInt(requireNonNullElse(repeat.group(4), "-1"));
            parts.add(new RegexNode.Repeat(parts.removeLast(), least, most));
        }
        return true;
    }

    private @Nullable Matcher take(Pattern token) {
        Matcher matcher = token.matcher(regex).region(at, regex.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }

    private boolean skip(String token) {
        boolean there = regex.startsWith(token, at);
        at += there ? token.length() : 0;
        return there;
    }
}

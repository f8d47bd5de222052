package dev.gyre.internal.tool.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import dev.gyre.internal.tool.Input;
import java.util.List;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import java.util.regex.Pattern;

/**
 * What can be told of a regular expression from its text. The text may be malformed: that is for the compiler to say.
 *
 * @param literals every match holds one of these; empty if that is true of no known text
 * @param onlyLiterals whether each of them is also a match
 * @param size roughly the instructions that it compiles to, with repetitions written out
 */
record RegexOutline(List<String> literals, boolean onlyLiterals, double size) {
    private static final RegexOutline OPAQUE = new RegexOutline(List.of(), false, 1);
    private static final int MAX_LITERALS = 32;
    private static final int MAX_DEPTH = 100;

    /** With {@code asciiOnly}, other characters are kept out of literals, since their case is not simply folded. */
    static RegexOutline of(String regex, boolean asciiOnly) {
        RegexOutline outline = new Parser(regex, asciiOnly).choice(0);
        return regex.contains("\\Q") ? new RegexOutline(List.of(), false, outline.size()) : outline;
    }

    /** The shortest literal says how well they sift. */
    private int strength() {
        return literals.stream().mapToInt(String::length).min().orElse(0);
    }

    private static final class Parser {
        private static final Pattern REPEAT = Pattern.compile("[*+?]|\\{(\\d+)(?:,(\\d*))?}");
        private static final Pattern GROUP_START = Pattern.compile("\\((?:\\?(?:P?<\\w+>|[a-zA-Z-]*:?))?");
        private static final Pattern SPECIAL = Pattern.compile(
                "(?s)\\\\(?:Q.*?(?:\\\\E|$)|[pPx]\\{[^}]*}|[pP].|x..|[0-7]{1,3}|[a-zA-Z0-9])"
                        + "|\\[\\^?+]?+(?:\\[:\\^?[a-z]+:]|\\\\.|[^]])*+]|[.^$]");

        private final String regex;
        private final boolean asciiOnly;
        private int at;

        Parser(String regex, boolean asciiOnly) {
            this.regex = regex;
            this.asciiOnly = asciiOnly;
        }

        RegexOutline choice(int depth) {
            if (depth > MAX_DEPTH) {
                throw Input.invalid("pattern", "is nested too deeply");
            }
            List<RegexOutline> branches = new ArrayList<>();
            do {
                branches.add(sequence(depth));
            } while (skip("|"));
            List<String> literals = branches.stream().flatMap(branch -> branch.literals().stream()).distinct().toList();
            boolean usable = literals.size() <= MAX_LITERALS && branches.stream().allMatch(branch -> branch.strength() > 0);
            return new RegexOutline(
                    usable ? literals : List.of(),
                    usable && branches.stream().allMatch(RegexOutline::onlyLiterals),
                    branches.stream().mapToDouble(RegexOutline::size).sum());
        }

        private RegexOutline sequence(int depth) {
            List<RegexOutline> required = new ArrayList<>();
            StringBuilder run = new StringBuilder();
            double size = 1;
            while (at < regex.length() && !regex.startsWith("|", at) && !(depth > 0 && regex.startsWith(")", at))) {
                RegexOutline part = repeated(atom(depth));
                size += part.size();
                if (part.onlyLiterals() && part.literals().size() == 1) {
                    run.append(part.literals().getFirst());
                } else {
                    required.add(literal(run.toString()));
                    required.add(part);
                    run.setLength(0);
                }
            }
            required.add(literal(run.toString()));
            RegexOutline best = Collections.max(required, Comparator.comparingInt(RegexOutline::strength));
            return new RegexOutline(best.literals(), required.size() == 1, size);
        }

        private RegexOutline atom(int depth) {
            if (take(GROUP_START) != null) {
                RegexOutline inner = choice(depth + 1);
                skip(")");
                return inner;
            }
            if (take(SPECIAL) != null) {
                return OPAQUE;
            }
            at += regex.startsWith("\\", at) && at + 1 < regex.length() ? 1 : 0;
            int c = regex.codePointAt(at);
            at += Character.charCount(c);
            // Line ends and undecodable bytes are not in a file's bytes as they are in its lines.
            boolean plain = c != '\n' && c != '\r' && c != '\uFFFD' && (c < 0x80 || !asciiOnly);
            return plain ? literal(Character.toString(c)) : OPAQUE;
        }

        private RegexOutline repeated(RegexOutline atom) {
            RegexOutline result = atom;
            for (Matcher repeat = take(REPEAT); repeat != null; repeat = take(REPEAT)) {
                double least = repeat.group().equals("+") ? 1 : number(repeat.group(1));
                double copies = Math.max(1, Math.max(least, number(repeat.group(2))));
                result = new RegexOutline(least > 0 ? result.literals() : List.of(), false, result.size() * copies + 1);
            }
            return result;
        }

        private static RegexOutline literal(String text) {
            return new RegexOutline(List.of(text), true, 1);
        }

        private static double number(@Nullable String digits) {
            return digits == null || digits.isEmpty() ? 0 : Double.parseDouble(digits);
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
}

package dev.gyre.internal.tool.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Plain texts of which every match of an expression holds one.
 *
 * @param texts empty if no such texts are known
 * @param exact whether each of them is also a match
 */
record Literals(List<String> texts, boolean exact) {
    private static final Literals NONE = new Literals(List.of(), false);
    private static final int MAX_TEXTS = 32;

    /** With {@code asciiOnly}, other characters are kept out, since their case is not simply folded. */
    static Literals of(RegexNode node, boolean asciiOnly) {
        return switch (node) {
            // Line ends and undecodable bytes are not in a file's bytes as they are in its lines.
            case RegexNode.Literal(int c)
            when c != '\n' && c != '\r' && c != '\uFFFD' && (c < 0x80 || !asciiOnly) -> only(Character.toString(c));
            case RegexNode.Repeat repeat
            when repeat.least() > 0 -> new Literals(of(repeat.body(), asciiOnly).texts(), false);
            case RegexNode.Sequence(List<RegexNode> parts) ->
                strongest(parts.stream().map(part -> of(part, asciiOnly)).toList());
            case RegexNode.Choice(List<RegexNode> branches) ->
                union(branches.stream().map(branch -> of(branch, asciiOnly)).toList());
            default -> NONE;
        };
    }

    private static Literals strongest(List<Literals> sequence) {
        List<Literals> required = new ArrayList<>();
        StringBuilder run = new StringBuilder();
        for (Literals part : sequence) {
            if (part.exact() && part.texts().size() == 1) {
                run.append(part.texts().getFirst());
            } else {
                required.add(only(run.toString()));
                required.add(part);
                run.setLength(0);
            }
        }
        required.add(only(run.toString()));
        return new Literals(
                Collections.max(required, Comparator.comparingInt(Literals::strength))
                        .texts(),
                required.size() == 1);
    }

    private static Literals union(List<Literals> branches) {
        List<String> texts = branches.stream()
                .flatMap(branch -> branch.texts().stream())
                .distinct()
                .toList();
        boolean usable = texts.size() <= MAX_TEXTS && branches.stream().allMatch(branch -> branch.strength() > 0);
        return usable ? new Literals(texts, branches.stream().allMatch(Literals::exact)) : NONE;
    }

    private static Literals only(String text) {
        return new Literals(List.of(text), true);
    }

    /** The shortest text says how well they sift. */
    private int strength() {
        return texts.stream().mapToInt(String::length).min().orElse(0);
    }
}

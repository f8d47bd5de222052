package dev.gyre.internal.tool.search;

import java.util.List;

/** The structure of a regular expression, as far as sifting needs it. Whether it is valid is for RE2 to say. */
sealed interface RegexNode {
    static RegexNode parse(String regex) {
        return new RegexParser(regex).choice(0);
    }

    /** Returns roughly the instructions that it compiles to, with repetitions written out. */
    default double size() {
        return switch (this) {
            case Sequence(List<RegexNode> parts) ->
                1 + parts.stream().mapToDouble(RegexNode::size).sum();
            case Choice(List<RegexNode> branches) ->
                branches.stream().mapToDouble(RegexNode::size).sum();
            case Repeat(RegexNode body, int least, int most) -> 1 + body.size() * Math.max(1, Math.max(least, most));
            default -> 1;
        };
    }

    record Literal(int codePoint) implements RegexNode {}

    /** One character out of several, such as {@code \d} or {@code [a-f]}, as it was written. */
    record OneOf(String source) implements RegexNode {}

    /** A condition that matches no character, such as {@code ^}. */
    record Anchor() implements RegexNode {}

    record Sequence(List<RegexNode> parts) implements RegexNode {}

    record Choice(List<RegexNode> branches) implements RegexNode {}

    /** {@code most} is -1 if there is no bound. */
    record Repeat(RegexNode body, int least, int most) implements RegexNode {}
}

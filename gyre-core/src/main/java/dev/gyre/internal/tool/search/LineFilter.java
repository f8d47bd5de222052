package dev.gyre.internal.tool.search;

import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Rules out lines at the cost of one table look-up a byte, so that RE2 sees few. It may pass a line that does not
 * match, but never stops one that does: it ignores anchors, loosens long repetitions, and passes all that is not ASCII.
 *
 * <p>Each character of the expression is a position, a bit in a {@code long}. A state of the table is the set of
 * positions that the latest byte can have matched (Glushkov's construction). Immutable.
 */
final class LineFilter {
    static final LineFilter PASS_ALL = new LineFilter(new int[0]);

    private static final int ASCII = 128;
    private static final int MAX_STATES = 512;
    private static final int MAX_COPIES = 12;
    private static final int PASS = -1;

    /** At a state's offset plus a byte: the next state's offset, or {@link #PASS}. */
    private final int[] table;

    private LineFilter(int[] table) {
        this.table = table;
    }

    /** Takes a valid expression. One that is too large for a table passes every line. */
    static LineFilter of(RegexNode regex, boolean foldsCase) {
        Positions positions = new Positions(foldsCase);
        Span whole = positions.add(regex);
        return whole.optional() || positions.count > Long.SIZE ? PASS_ALL : tabulate(positions, whole);
    }

    boolean passes(byte[] bytes, int start, int end) {
        if (table.length == 0) {
            return true;
        }
        int state = 0;
        for (int i = start; i < end; i++) {
            if (bytes[i] < 0) {
                return true;
            }
            state = table[state + bytes[i]];
            if (state == PASS) {
                return true;
            }
        }
        return false;
    }

    private static LineFilter tabulate(Positions positions, Span whole) {
        List<Long> states = new ArrayList<>(List.of(0L));
        Map<Long, Integer> offsets = new HashMap<>(Map.of(0L, 0));
        int[] table = new int[MAX_STATES * ASCII];
        for (int state = 0; state < states.size(); state++) {
            long expected = whole.first() | positions.after(states.get(state));
            for (int c = 0; c < ASCII; c++) {
                long next = expected & positions.accepting[c];
                boolean matched = (next & whole.last()) != 0;
                if (!matched
                        && states.size() < MAX_STATES
                        && offsets.putIfAbsent(next, states.size() * ASCII) == null) {
                    states.add(next);
                }
                table[state * ASCII + c] = matched ? PASS : offsets.getOrDefault(next, PASS);
            }
        }
        return new LineFilter(table);
    }

    /** The positions at which a part of the expression can start and end, and whether it can be empty. */
    private record Span(long first, long last, boolean optional) {
        static final Span EMPTY = new Span(0, 0, true);

        Span or(Span other) {
            return new Span(first | other.first, last | other.last, optional || other.optional);
        }
    }

    private static final class Positions {
        private final long[] accepting = new long[ASCII];
        private final long[] followers = new long[Long.SIZE];
        private final boolean foldsCase;
        private int count;

        Positions(boolean foldsCase) {
            this.foldsCase = foldsCase;
        }

        Span add(RegexNode node) {
            return switch (node) {
                case RegexNode.Literal(int c) -> character("\\x{" + Integer.toHexString(c) + "}");
                case RegexNode.OneOf(String source) -> character(source);
                case RegexNode.Anchor() -> Span.EMPTY;
                case RegexNode.Sequence(List<RegexNode> parts) -> sequence(parts);
                case RegexNode.Choice(List<RegexNode> branches) ->
                    branches.stream().map(this::add).reduce(Span::or).orElseThrow();
                case RegexNode.Repeat repeat -> repeat(repeat);
            };
        }

        long after(long positions) {
            long next = 0;
            for (long rest = positions; rest != 0; rest &= rest - 1) {
                next |= followers[Long.numberOfTrailingZeros(rest)];
            }
            return next;
        }

        /** RE2 itself says which characters it stands for. A flag may hold for only a part, so both ways count. */
        private Span character(String source) {
            long position = 1L << count;
            if (++count <= Long.SIZE) {
                Pattern pattern = Pattern.compile(foldsCase ? source + "|(?i)" + source : source);
                for (int c = 0; c < ASCII; c++) {
                    accepting[c] |= pattern.matches(Character.toString(c)) ? position : 0;
                }
            }
            return new Span(position, position, false);
        }

        private Span sequence(List<RegexNode> parts) {
            Span whole = Span.EMPTY;
            for (RegexNode part : parts) {
                whole = then(whole, add(part));
            }
            return whole;
        }

        private Span repeat(RegexNode.Repeat repeat) {
            int copies = Math.clamp(repeat.least(), 1, MAX_COPIES);
            Span start = sequence(Collections.nCopies(copies - 1, repeat.body()));
            Span end = add(repeat.body());
            if (repeat.most() != copies) {
                link(end, end);
            }
            return repeat.least() == 0 ? end.or(Span.EMPTY) : then(start, end);
        }

        private Span then(Span before, Span after) {
            link(before, after);
            return new Span(
                    before.first() | (before.optional() ? after.first() : 0),
                    after.last() | (after.optional() ? before.last() : 0),
                    before.optional() && after.optional());
        }

        private void link(Span before, Span after) {
            for (long rest = before.last(); rest != 0; rest &= rest - 1) {
                followers[Long.numberOfTrailingZeros(rest)] |= after.first();
            }
        }
    }
}

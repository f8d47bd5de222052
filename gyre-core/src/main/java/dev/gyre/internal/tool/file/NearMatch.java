package dev.gyre.internal.tool.file;

import dev.gyre.internal.support.Texts;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;

/** Finds the lines that a failed edit most likely meant, so that the model can retry without reading again. */
final class NearMatch {
    private static final int MAX_SHOWN_LINES = 12;
    private static final int MAX_SHOWN_LINE_CHARS = 300;
    private static final int MAX_COMPARED_LINES = 40;
    private static final double MIN_LIKENESS = 0.5;

    private NearMatch() {}

    /** Returns sentences to follow the news of a miss, or empty text if nothing comes near. */
    static String describe(String text, String wanted) {
        List<String> lines = List.of(text.split("\n", -1));
        List<String> wantedLines = List.of(wanted.strip().split("\n"));
        int line = find(lines, wanted, NearMatch::squeeze);
        String reason = "only the whitespace differs";
        if (line < 0) {
            line = find(lines, wanted, part -> straighten(squeeze(part)));
            reason = "the kind of quotes or dashes differs";
        }
        if (line < 0) {
            line = mostAlike(lines, wantedLines.subList(0, Math.min(wantedLines.size(), MAX_COMPARED_LINES)));
            reason = "the text differs";
        }
        if (line < 0) {
            return " Nothing in it comes near.";
        }
        StringBuilder report =
                new StringBuilder(" The nearest match is at line " + (line + 1) + ", where " + reason + ":");
        int end = Math.min(lines.size(), line + wantedLines.size());
        int start = end - line > MAX_SHOWN_LINES ? firstDifference(lines, line, end, wantedLines) : line;
        for (int i = start; i < Math.min(end, start + MAX_SHOWN_LINES); i++) {
            report.append('\n').append(i + 1).append('\t').append(Texts.head(lines.get(i), MAX_SHOWN_LINE_CHARS));
        }
        return report.toString();
    }

    /** Of a long match, the part worth showing is where it goes wrong. */
    private static int firstDifference(List<String> lines, int start, int end, List<String> wanted) {
        for (int i = start + 1; i < end; i++) {
            if (!lines.get(i).equals(wanted.get(i - start))) {
                return i - 1;
            }
        }
        return start;
    }

    /** Returns the index of the line where the wanted text starts once both sides are simplified, or -1. */
    private static int find(List<String> lines, String wanted, UnaryOperator<String> simplify) {
        String needle = simplify.apply(wanted);
        List<String> simple = lines.stream().map(simplify).toList();
        int at = needle.isEmpty() ? -1 : String.join("", simple).indexOf(needle);
        int line = -1;
        while (at >= 0) {
            at -= simple.get(++line).length();
        }
        return line;
    }

    /** Returns the start of the run of lines that shares most pairs of letters with the wanted ones, or -1. */
    private static int mostAlike(List<String> lines, List<String> wanted) {
        List<BitSet> wantedPairs = wanted.stream().map(NearMatch::pairs).toList();
        double[] scores = new double[lines.size()];
        BitSet shared = new BitSet();
        for (int line = 0; line < lines.size(); line++) {
            BitSet pairs = pairs(lines.get(line));
            for (int i = 0; i < wanted.size() && i <= line; i++) {
                shared.clear();
                shared.or(pairs);
                shared.and(wantedPairs.get(i));
                int all = pairs.cardinality() + wantedPairs.get(i).cardinality();
                scores[line - i] += all == 0 ? 1 : 2.0 * shared.cardinality() / all;
            }
        }
        int best = 0;
        for (int line = 1; line < scores.length; line++) {
            best = scores[line] > scores[best] ? line : best;
        }
        return scores[best] >= MIN_LIKENESS * wanted.size() ? best : -1;
    }

    private static BitSet pairs(String line) {
        String letters = squeeze(line);
        BitSet pairs = new BitSet();
        for (int i = 0; i < letters.length(); i++) {
            pairs.set((letters.charAt(i) * 37 + (i == 0 ? 0 : letters.charAt(i - 1))) % 1021);
        }
        return pairs;
    }

    private static String squeeze(String text) {
        StringBuilder rest = new StringBuilder(text.length());
        text.chars()
                .filter(c -> !Character.isWhitespace(c) && !Character.isSpaceChar(c))
                .forEach(c -> rest.append((char) c));
        return rest.toString();
    }

    private static String straighten(String text) {
        return text.replace('‘', '\'')
                .replace('’', '\'')
                .replace('“', '"')
                .replace('”', '"')
                .replace('–', '-')
                .replace('—', '-');
    }
}

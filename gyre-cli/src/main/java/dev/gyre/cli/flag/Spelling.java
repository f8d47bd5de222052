package dev.gyre.cli.flag;

import com.github.difflib.DiffUtils;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Guesses which name a mistyped word stands for. */
final class Spelling {
    private Spelling() {}

    /** Returns the most similar name that differs in at most {@code maxEdits} characters, ignoring letter case. */
    static Optional<String> closest(String word, Stream<String> names, int maxEdits) {
        return names.filter(name -> Math.abs(name.length() - word.length()) <= maxEdits)
                .filter(name -> edits(word, name) <= maxEdits)
                .min(Comparator.comparingInt(name -> edits(word, name)));
    }

    private static int edits(String from, String to) {
        return DiffUtils.diff(letters(from), letters(to)).getDeltas().stream()
                .mapToInt(delta ->
                        Math.max(delta.getSource().size(), delta.getTarget().size()))
                .sum();
    }

    private static List<Integer> letters(String word) {
        return word.toLowerCase(Locale.ROOT).codePoints().boxed().toList();
    }
}

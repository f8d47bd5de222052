package dev.gyre.internal.file;

import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.algorithm.myers.MyersDiff;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CancellationException;

/** Old lines that give way to new ones. Lines count from 0, and the ends are exclusive. */
record LineChange(int oldStart, int oldEnd, int newStart, int newEnd) {
    /** The search for the shortest diff costs the square of this. */
    private static final int MAX_DISTANCE = 2_000;

    /** Compares lists that differ in their first and last lines. If they differ too much, all is one change. */
    static List<LineChange> between(List<String> before, List<String> after) {
        List<LineChange> whole = List.of(new LineChange(0, before.size(), 0, after.size()));
        if (Collections.disjoint(new HashSet<>(before), after)) {
            return whole;
        }
        try {
            return new MyersDiff<String>()
                    .computeDiff(before, after, new Limit()).stream()
                            .map(change -> new LineChange(
                                    change.startOriginal, change.endOriginal, change.startRevised, change.endRevised))
                            .toList()
                            .reversed();
        } catch (CancellationException tooDifferent) {
            return whole;
        }
    }

    private static final class Limit implements DiffAlgorithmListener {
        @Override
        public void diffStart() {}

        @Override
        public void diffStep(int distance, int max) {
            if (distance > MAX_DISTANCE) {
                throw new CancellationException();
            }
        }

        @Override
        public void diffEnd() {}
    }
}

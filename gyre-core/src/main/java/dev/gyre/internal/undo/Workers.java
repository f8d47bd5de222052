package dev.gyre.internal.undo;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Spreads a large scan, which is nearly all system calls, over the processors. Its threads are its own and end with it,
 * so it holds up neither the host's common pool nor the carriers of virtual threads. A small scan starts none.
 */
final class Workers {
    /** How many files make a folder worth splitting between threads. */
    static final int WORTH_SHARING = 200;

    private static final int WORTH_THREADS = 1_000;
    private static final int MAX_THREADS = 8;

    private Workers() {}

    /** Runs a job that deals with about this many files. An interrupt does not cut it short. */
    static <T> T run(int files, Supplier<T> job) {
        if (files < WORTH_THREADS) {
            return job.get();
        }
        try (ForkJoinPool pool =
                new ForkJoinPool(Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()))) {
            return pool.invoke(ForkJoinTask.adapt(job::get));
        }
    }

    /** Maps items in order: in parallel if that is wanted and {@link #run} has started threads. */
    static <T, R> List<R> map(List<T> items, boolean share, Function<T, R> work) {
        if (share && ForkJoinTask.inForkJoinPool()) {
            return items.parallelStream().map(work).toList();
        }
        List<R> results = new ArrayList<>(items.size());
        for (T item : items) {
            results.add(work.apply(item));
        }
        return results;
    }
}

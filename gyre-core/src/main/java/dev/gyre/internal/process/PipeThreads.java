package dev.gyre.internal.process;

import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs work that blocks on a child's pipe. These are platform threads, because such a wait would hold on to the carrier
 * of a virtual thread, and a few hundred quiet commands would stall every conversation.
 */
public final class PipeThreads {
    private static final long IDLE_SECONDS = 5;

    public static final Executor EXECUTOR = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().name("gyre-pipe").daemon().factory());

    private PipeThreads() {}
}

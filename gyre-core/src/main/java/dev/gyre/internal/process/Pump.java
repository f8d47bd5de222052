package dev.gyre.internal.process;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Copies a child's output to a sink, on a thread of its own, until every process that holds the pipe has closed it. */
public final class Pump {
    private static final System.Logger LOG = System.getLogger(Pump.class.getName());
    private static final int BUFFER_BYTES = 16 * 1024;
    private static final long ROUND_MILLIS = 20;
    private static final int QUIET_ROUNDS = 4;
    private static final int MAX_ROUNDS = 50;

    /** Takes bytes as they arrive. It must not throw. */
    public interface Sink {
        void write(byte[] bytes, int length);
    }

    private final Semaphore attached = new Semaphore(0);
    private final CountDownLatch ended = new CountDownLatch(1);

    /** Goes up before and after each write, so it is odd while the sink is at work. */
    private final AtomicLong activity = new AtomicLong();

    private Pump() {}

    public static Pump start(InputStream source, Sink sink) {
        Pump pump = new Pump();
        PipeThreads.EXECUTOR.execute(() -> pump.copy(source, sink));
        pump.attached.acquireUninterruptibly();
        return pump;
    }

    /**
     * Waits for the rest of the output of a child that has exited. A process that it left behind may hold the pipe for
     * ever, so the wait also ends once the pipe has been quiet for a moment, and after a second at most. It is counted
     * in rounds, so that one long pause of the JVM cannot pass for silence.
     *
     * @return whether the output has ended
     */
    public boolean drain() throws InterruptedException {
        int quiet = 0;
        for (int round = 0; round < MAX_ROUNDS && quiet < QUIET_ROUNDS; round++) {
            long before = activity.get();
            if (awaitEnd(Duration.ofMillis(ROUND_MILLIS))) {
                return true;
            }
            quiet = before % 2 == 0 && before == activity.get() ? quiet + 1 : 0;
        }
        return false;
    }

    /** Returns whether the output ended within the limit. */
    public boolean awaitEnd(Duration limit) throws InterruptedException {
        return ended.await(limit.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void copy(InputStream source, Sink sink) {
        try (source) {
            // When a child exits, the JDK closes its pipes under this monitor. Holding it keeps the pipe open, so that
            // a server started with `&` is not killed by SIGPIPE when it next logs a line.
            synchronized (source) {
                attached.release();
                byte[] buffer = new byte[BUFFER_BYTES];
                for (int length = source.read(buffer); length >= 0; length = source.read(buffer)) {
                    activity.incrementAndGet();
                    sink.write(buffer, length);
                    activity.incrementAndGet();
                }
            }
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "A child's output broke off", e);
        } finally {
            ended.countDown();
        }
    }
}

package dev.gyre.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Collects UTF-8 output of any size in bounded memory. Output that may still fit a result is only held; beyond that,
 * its head and tail are held and the whole goes to a file. Thread-safe.
 */
public final class Capture {
    private static final int MAX_BYTES_PER_CHAR = 3;

    private final ReentrantLock lock = new ReentrantLock();
    private final ByteArrayOutputStream head = new ByteArrayOutputStream();
    private final int headCapacity;
    private final int tailCapacity;
    private final Supplier<Path> newFile;

    /** The latest bytes, as a ring: byte {@code n} of the output is at {@code n % length}. Made when the head is full. */
    private byte @Nullable [] tail;

    private @Nullable OutputFile file;
    private long total;
    private boolean finished;

    /** @param limit the most chars that {@link #finish} will be asked for */
    public Capture(int limit, Supplier<Path> newFile) {
        this.headCapacity = (int) Math.min(OutputFile.MAX_BYTES, (long) Math.max(limit, 1) * MAX_BYTES_PER_CHAR);
        this.tailCapacity = headCapacity / 2;
        this.newFile = newFile;
    }

    /**
     * Returns a capture whose file exists from the start, so that it can be read while it grows.
     *
     * @throws GyreException if the file cannot be made
     */
    public static Capture into(Path path, int limit) {
        Capture capture = new Capture(limit, () -> path);
        if (capture.file().failed()) {
            throw new GyreException(capture.file().whereabouts());
        }
        return capture;
    }

    /** Adds the first {@code length} bytes. After {@link #finish} they are dropped. */
    public void write(byte[] bytes, int length) {
        lock.lock();
        try {
            if (finished) {
                return;
            }
            if (tail == null && total + length > headCapacity) {
                file();
                tail = new byte[tailCapacity];
                addToRing(tail, head.toByteArray(), head.size(), 0);
            }
            if (file != null) {
                file.write(bytes, length);
            }
            if (tail != null) {
                addToRing(tail, bytes, length, total);
            }
            head.write(bytes, 0, Math.min(length, headCapacity - head.size()));
            total += length;
        } finally {
            lock.unlock();
        }
    }

    /** Ends the capture, and returns well-formed text of at most {@code limit} chars. */
    public String finish(int limit) {
        lock.lock();
        try {
            finished = true;
            String whole = tail == null ? head.toString(UTF_8) : null;
            if (whole != null && whole.length() <= limit) {
                if (file != null) {
                    file.close();
                }
                return whole;
            }
            file().close();
            return headAndTail(Math.max(limit, 0));
        } finally {
            lock.unlock();
        }
    }

    /** Returns why the file lacks output that it should have, if it does. */
    public Optional<String> failure() {
        lock.lock();
        try {
            return file != null && file.failed() ? Optional.of(file.whereabouts()) : Optional.empty();
        } finally {
            lock.unlock();
        }
    }

    private OutputFile file() {
        if (file == null) {
            file = new OutputFile(newFile);
            file.write(head.toByteArray(), head.size());
        }
        return file;
    }

    /** Cuts by bytes, which never decode to more chars than their number, and keeps the count left out exact. */
    private String headAndTail(int limit) {
        int share = Math.min(tailCapacity, Math.max(0, limit - notice(total).length()) / 2);
        byte[] start = head.toByteArray();
        byte[] end = tail == null ? start : unroll(tail);
        int headEnd = share;
        for (int i = 0; i < MAX_BYTES_PER_CHAR && headEnd > 0 && continuesCharacter(start[headEnd]); i++) {
            headEnd--;
        }
        int tailStart = end.length - share;
        for (int i = 0; i < MAX_BYTES_PER_CHAR && tailStart < end.length && continuesCharacter(end[tailStart]); i++) {
            tailStart++;
        }
        int tailLength = end.length - tailStart;
        String text = new String(start, 0, headEnd, UTF_8)
                + notice(total - headEnd - tailLength)
                + new String(end, tailStart, tailLength, UTF_8);
        return Texts.head(text, limit);
    }

    private String notice(long leftOut) {
        return "\n\n[" + leftOut + " bytes left out. " + file().whereabouts() + " ]\n\n";
    }

    private byte[] unroll(byte[] ring) {
        int oldest = (int) (total % ring.length);
        byte[] bytes = new byte[ring.length];
        System.arraycopy(ring, oldest, bytes, 0, ring.length - oldest);
        System.arraycopy(ring, 0, bytes, ring.length - oldest, oldest);
        return bytes;
    }

    private static void addToRing(byte[] ring, byte[] bytes, int length, long position) {
        int from = Math.max(0, length - ring.length);
        int to = (int) ((position + from) % ring.length);
        int beforeWrap = Math.min(length - from, ring.length - to);
        System.arraycopy(bytes, from, ring, to, beforeWrap);
        System.arraycopy(bytes, from + beforeWrap, ring, 0, length - from - beforeWrap);
    }

    private static boolean continuesCharacter(byte value) {
        return (value & 0xC0) == 0x80;
    }
}

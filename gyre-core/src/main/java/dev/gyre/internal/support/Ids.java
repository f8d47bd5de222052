package dev.gyre.internal.support;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Makes the ids of sessions, messages and events. They are unique but not secret. */
public final class Ids {
    private static final long PROCESS_SALT = ProcessHandle.current().pid() * 0x9E3779B97F4A7C15L;

    private Ids() {}

    /** Returns a version 4 UUID, without the start-up cost and the shared lock of {@code SecureRandom}. */
    public static String next() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        long high = ((random.nextLong() ^ PROCESS_SALT) & ~0xF000L) | 0x4000L;
        long low = (random.nextLong() >>> 2) | Long.MIN_VALUE;
        return new UUID(high, low).toString();
    }
}

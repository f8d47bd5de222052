package dev.gyre.session;

/** The one hold on a session. For one thread at a time. */
public interface SessionWriter extends AutoCloseable {
    /** Returns the position that the next record will have. */
    long position();

    /**
     * Appends a record, which survives the death of this process once this returns. If it throws, because the disk is
     * full or this writer's fencing token is void, what was stored before stays readable.
     */
    void append(byte[] record);

    /** Waits until all records would also survive a loss of power. */
    void sync();

    /** Gives up the hold. */
    @Override
    void close();
}

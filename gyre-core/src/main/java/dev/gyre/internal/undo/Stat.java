package dev.gyre.internal.undo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the file system says of a path, without following a link.
 *
 * @param changedNanos the time of the last change of status, which unlike that of modification no program can set back
 */
record Stat(long changedNanos, long inode, long size, int mode) {
    /** The stamp of something that has to be looked at again. */
    static final long UNSETTLED = 0;

    private static final int TYPE_BITS = 0xF000;
    private static final int FILE_TYPE = 0x8000;
    private static final int FOLDER_TYPE = 0x4000;
    private static final int LINK_TYPE = 0xA000;
    private static final int PERMISSION_BITS = 0x1FF;
    private static final long SECOND = 1_000_000_000;
    private static final long FINE_TICK = SECOND / 40;
    private static final long COARSE_TICK = 2 * SECOND;
    private static final long MIX = 0x9E3779B97F4A7C15L;

    /** Returns null if nothing is there. */
    static @Nullable Stat of(Path path) throws IOException {
        try {
            Map<String, Object> found =
                    Files.readAttributes(path, "unix:ctime,ino,size,mode", LinkOption.NOFOLLOW_LINKS);
            return new Stat(
                    ((FileTime) requireNonNull(found.get("ctime"))).to(TimeUnit.NANOSECONDS),
                    (Long) requireNonNull(found.get("ino")),
                    (Long) requireNonNull(found.get("size")),
                    (Integer) requireNonNull(found.get("mode")));
        } catch (NoSuchFileException absent) {
            return null;
        }
    }

    /**
     * Returns a number that differs after any later change. The file system's clock moves in ticks, and a second change
     * within one tick would leave no trace, so what changed just before {@code nowMillis} is {@link #UNSETTLED}.
     */
    long stamp(long nowMillis) {
        long tick = changedNanos % SECOND == 0 ? COARSE_TICK : FINE_TICK;
        boolean settled = changedNanos + tick < TimeUnit.MILLISECONDS.toNanos(nowMillis);
        return settled ? ((changedNanos * MIX + inode) * MIX + size) * MIX + mode : UNSETTLED;
    }

    boolean isFile() {
        return (mode & TYPE_BITS) == FILE_TYPE;
    }

    boolean isFolder() {
        return (mode & TYPE_BITS) == FOLDER_TYPE;
    }

    boolean isLink() {
        return (mode & TYPE_BITS) == LINK_TYPE;
    }

    int permissions() {
        return mode & PERMISSION_BITS;
    }

    static void setPermissions(Path path, int permissions) throws IOException {
        Files.setAttribute(path, "unix:mode", permissions);
    }
}

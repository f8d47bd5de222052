package dev.gyre.session;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;

/**
 * A stored session.
 *
 * @param size the bytes of its journal
 */
public record SessionInfo(String id, Path folder, Instant changed, long size) {
    /** The order of a listing: the last changed first. */
    static final Comparator<SessionInfo> NEWEST_FIRST = (a, b) -> b.changed().compareTo(a.changed());
}

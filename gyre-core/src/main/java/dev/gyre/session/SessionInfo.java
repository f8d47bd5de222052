package dev.gyre.session;

import java.nio.file.Path;
import java.time.Instant;

/**
 * A stored session.
 *
 * @param size the bytes of its journal
 */
public record SessionInfo(String id, Path folder, Instant changed, long size) {}

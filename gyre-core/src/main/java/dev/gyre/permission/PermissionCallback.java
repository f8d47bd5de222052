package dev.gyre.permission;

/** Answers for the user. It may block for as long as it likes; an interrupt of the turn interrupts its thread. */
@FunctionalInterface
public interface PermissionCallback {
    /** Decides on one call. If this throws, the call is denied. */
    Decision decide(PermissionRequest request) throws Exception;
}

package dev.gyre.extension;

/**
 * Names a running subagent.
 *
 * @param type the name of its definition
 */
public record Subagent(String id, String type) {}

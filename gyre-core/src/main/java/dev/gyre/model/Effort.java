package dev.gyre.model;

/** How hard a model works on an answer. */
public enum Effort {
    LOW,
    MEDIUM,
    HIGH,
    XHIGH,
    MAX
}

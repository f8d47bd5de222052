package dev.gyre.permission;

/** What a rule does to the calls that it matches. */
public enum Behavior {
    ALLOW,
    ASK,
    DENY
}

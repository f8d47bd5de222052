package dev.gyre.internal.mcp.config;

/** Where a server was defined, from the weakest to the strongest. */
public enum Scope {
    /** In the user's files, for all projects. */
    USER,
    /** In the project's own files, which need trust. */
    PROJECT,
    /** In the user's files, for one project. */
    LOCAL,
    /** By the host, in Java or by a flag. */
    DYNAMIC,
    /** By an administrator, in {@code managed-mcp.json}. */
    MANAGED
}

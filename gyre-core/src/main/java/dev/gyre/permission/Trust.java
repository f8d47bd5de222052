package dev.gyre.permission;

/** Whether a project's own files may run programs, widen permissions, set variables or redirect the model. */
public enum Trust {
    /** As the user once answered, to Gyre or to Claude Code. With no answer, the project is not trusted. */
    REMEMBERED,
    TRUSTED,
    /** Not trusted, knowingly: its hooks are dropped even if they look like guards. */
    UNTRUSTED
}

package dev.gyre.internal.tool;

/** The names of tools that rules, hooks and hosts may still write in an older form. */
public final class ToolNames {
    /** The tool that starts a subagent. It used to be called {@code Task}. */
    public static final String AGENT = "Agent";

    private ToolNames() {}

    /** Returns the name that a tool has now. */
    public static String current(String name) {
        return name.equals("Task") ? AGENT : name;
    }
}

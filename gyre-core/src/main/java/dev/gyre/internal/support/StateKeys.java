package dev.gyre.internal.support;

/** The keys of the journalled state that one feature writes and another reads. Stored sessions depend on their spelling. */
public final class StateKeys {
    /** The date that the model was last told. */
    public static final String DATE = "date";

    /** The project folder that the model was last told. */
    public static final String FOLDER = "folder";

    /** The text {@code true} if the model was last told that plan mode is on. */
    public static final String PLAN_MODE = "plan_mode";

    /** The model's task list. */
    public static final String TODOS = "todos";

    /** The number of summaries and snips so far, for whatever must be said again after one. */
    public static final String BOUNDARIES = "compaction.boundaries";

    private StateKeys() {}
}

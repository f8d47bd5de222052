package dev.gyre.undo;

/**
 * A request to go back to just before a user message.
 *
 * @param force whether to restore conflicts too, and to go on without the files whose saved copy is missing
 * @param dryRun whether only to report what would happen
 */
public record Rewind(String messageId, Scope scope, boolean force, boolean dryRun) {
    /** What goes back. */
    public enum Scope {
        FILES,
        CONVERSATION,
        BOTH
    }

    /** Takes back both the files and the conversation, and keeps conflicts. */
    public static Rewind to(String messageId) {
        return new Rewind(messageId, Scope.BOTH, false, false);
    }

    public Rewind filesOnly() {
        return new Rewind(messageId, Scope.FILES, force, dryRun);
    }

    public Rewind conversationOnly() {
        return new Rewind(messageId, Scope.CONVERSATION, force, dryRun);
    }

    public Rewind forced() {
        return new Rewind(messageId, scope, true, dryRun);
    }

    public Rewind preview() {
        return new Rewind(messageId, scope, force, true);
    }
}

package dev.gyre.internal.loop;

import dev.gyre.event.Event;
import dev.gyre.extension.Extension;
import dev.gyre.extension.Subagent;
import dev.gyre.internal.compaction.Compactor;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.request.Requester;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.permission.PermissionCallback;
import org.jspecify.annotations.Nullable;

/**
 * What the loop works with in one turn.
 *
 * @param callback answers permission questions; with none, they are denied
 * @param extensions all of them, as one
 * @param agent null for the main agent
 */
public record Scope(
        Journal journal,
        Requester requester,
        Compactor compactor,
        Toolbox toolbox,
        Permissions permissions,
        @Nullable PermissionCallback callback,
        Extension extensions,
        Inbox inbox,
        Outlet outlet,
        Cancellation cancellation,
        int maxTurns,
        @Nullable Subagent agent) {

    Conversation conversation() {
        return journal.conversation();
    }

    void emit(Event event) {
        outlet.emit(event);
    }
}

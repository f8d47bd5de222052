package dev.gyre.internal.agent;

import dev.gyre.extension.Extension;
import dev.gyre.extension.Subagent;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.loop.Outlet;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.support.Cancellation;
import org.jspecify.annotations.Nullable;

/**
 * What the main agent and each subagent have of their own.
 *
 * @param name null for the main agent
 */
public record Agent(
        Journal journal,
        Permissions permissions,
        Outlet outlet,
        Extension extensions,
        Cancellation cancellation,
        int maxTurns,
        @Nullable Subagent name) {}

/** Runs a turn on a thread of its own, and carries its events to the caller. It knows nothing of what the turn does. */
@NullMarked
package dev.gyre.internal.turn;

import org.jspecify.annotations.NullMarked;

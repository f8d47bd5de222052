/** Keeps the context within the window, and the bill low. */
@NullMarked
package dev.gyre.internal.compaction;

import org.jspecify.annotations.NullMarked;

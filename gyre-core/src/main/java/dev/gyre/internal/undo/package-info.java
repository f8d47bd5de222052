/**
 * Undo and attribution. {@link dev.gyre.internal.undo.Checkpoints} saves what calls replace and journals each change as
 * a pair of versions; {@link dev.gyre.internal.undo.ChangeLog} reads that back. Git is never run or touched.
 */
@NullMarked
package dev.gyre.internal.undo;

import org.jspecify.annotations.NullMarked;

/** What a conversation changed in its project, and what undoing it comes to. Paths are absolute. */
@NullMarked
package dev.gyre.undo;

import org.jspecify.annotations.NullMarked;

/** File-system operations that tools, permissions and undo share. */
@NullMarked
package dev.gyre.internal.file;

import org.jspecify.annotations.NullMarked;

/** What the built-in tools share. */
@NullMarked
package dev.gyre.internal.tool;

import org.jspecify.annotations.NullMarked;

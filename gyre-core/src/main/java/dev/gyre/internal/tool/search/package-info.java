/** The tools that find files by name and by content. */
@NullMarked
package dev.gyre.internal.tool.search;

import org.jspecify.annotations.NullMarked;

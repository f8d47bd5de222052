/** The tools that read and change one file. */
@NullMarked
package dev.gyre.internal.tool.file;

import org.jspecify.annotations.NullMarked;

/** The {@code gyre} command. It only translates: every feature belongs to the library. */
@NullMarked
package dev.gyre.cli;

import org.jspecify.annotations.NullMarked;

/** Styled text that is safe to write to a terminal. */
@NullMarked
package dev.gyre.cli.terminal.text;

import org.jspecify.annotations.NullMarked;

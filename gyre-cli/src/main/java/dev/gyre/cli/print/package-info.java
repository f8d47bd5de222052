/** {@code gyre -p}: one prompt, one result. */
@NullMarked
package dev.gyre.cli.print;

import org.jspecify.annotations.NullMarked;

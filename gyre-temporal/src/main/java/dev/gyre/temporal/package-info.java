/** Runs conversations on a fleet of workers, through Temporal. */
@NullMarked
package dev.gyre.temporal;

import org.jspecify.annotations.NullMarked;

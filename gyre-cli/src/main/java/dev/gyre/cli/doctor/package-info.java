/** The checks of {@code gyre doctor}. */
@NullMarked
package dev.gyre.cli.doctor;

import org.jspecify.annotations.NullMarked;

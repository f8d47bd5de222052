/** Keeps sessions in PostgreSQL, where any host can resume them. */
@NullMarked
package dev.gyre.postgres;

import org.jspecify.annotations.NullMarked;

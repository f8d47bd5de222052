/** Gyre's entry points: {@link dev.gyre.Gyre} makes a {@link dev.gyre.QueryEngine} for each conversation. */
@NullMarked
package dev.gyre;

import org.jspecify.annotations.NullMarked;

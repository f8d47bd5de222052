/** Keeps output of any size within the limit of a result, with the rest in a file. */
@NullMarked
package dev.gyre.internal.output;

import org.jspecify.annotations.NullMarked;

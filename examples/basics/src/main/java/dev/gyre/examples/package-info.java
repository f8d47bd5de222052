/** Small programs that work on the project in the current folder. */
@NullMarked
package dev.gyre.examples;

import org.jspecify.annotations.NullMarked;

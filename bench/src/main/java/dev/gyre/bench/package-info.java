/** Measures Gyre beside its peers against a scripted model on loopback. `bench/run` starts it. */
@NullMarked
package dev.gyre.bench;

import org.jspecify.annotations.NullMarked;

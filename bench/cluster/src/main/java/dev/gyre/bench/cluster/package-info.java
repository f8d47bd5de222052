/** What a cluster adds to a step. */
@NullMarked
package dev.gyre.bench.cluster;

import org.jspecify.annotations.NullMarked;

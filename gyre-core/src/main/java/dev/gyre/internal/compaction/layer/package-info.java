/** The layers that Gyre comes with. They use nothing that a host's own layer could not. */
@NullMarked
package dev.gyre.internal.compaction.layer;

import org.jspecify.annotations.NullMarked;

/** The loop: it asks the model, runs the calls, and decides whether to go on. All its state is in the journal. */
@NullMarked
package dev.gyre.internal.loop;

import org.jspecify.annotations.NullMarked;

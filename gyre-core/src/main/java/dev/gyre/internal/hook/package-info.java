/** Runs hooks, from settings and from Java, and turns their answers into what the engine should do. */
@NullMarked
package dev.gyre.internal.hook;

import org.jspecify.annotations.NullMarked;

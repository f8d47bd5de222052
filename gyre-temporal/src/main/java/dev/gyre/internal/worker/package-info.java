/** Runs steps: holds a session, keeps its engine open between steps, and lets go of it in time. */
@NullMarked
package dev.gyre.internal.worker;

import org.jspecify.annotations.NullMarked;

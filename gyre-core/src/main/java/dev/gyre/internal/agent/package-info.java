/** Reads the definitions of subagents. */
@NullMarked
package dev.gyre.internal.agent;

import org.jspecify.annotations.NullMarked;

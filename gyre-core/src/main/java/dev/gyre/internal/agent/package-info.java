/** Subagents: their definitions, the tool that starts them, and their life cycle. */
@NullMarked
package dev.gyre.internal.agent;

import org.jspecify.annotations.NullMarked;

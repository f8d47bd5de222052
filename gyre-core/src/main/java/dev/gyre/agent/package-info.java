/** Subagents: agents with a context, tools and model of their own, to which the model hands parts of its task. */
@NullMarked
package dev.gyre.agent;

import org.jspecify.annotations.NullMarked;

/** The agent's side of the Agent Client Protocol, version 1, by which editors drive Gyre. */
@NullMarked
package dev.gyre.cli.acp;

import org.jspecify.annotations.NullMarked;

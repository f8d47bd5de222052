/** The seam through which features join a conversation. Hooks, undo, skills and MCP are built on it. */
@NullMarked
package dev.gyre.extension;

import org.jspecify.annotations.NullMarked;

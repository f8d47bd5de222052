/** What MCP servers there are, and the files that say so. */
@NullMarked
package dev.gyre.internal.mcp.config;

import org.jspecify.annotations.NullMarked;

/** What a conversation makes of its servers: tools, commands, and news of them. */
@NullMarked
package dev.gyre.internal.mcp.offer;

import org.jspecify.annotations.NullMarked;

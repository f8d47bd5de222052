/** The life of a connection to one server, in any revision of the protocol. */
@NullMarked
package dev.gyre.internal.mcp.client;

import org.jspecify.annotations.NullMarked;

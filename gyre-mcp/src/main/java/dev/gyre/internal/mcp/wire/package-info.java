/** JSON-RPC with one server. Only this package knows the SDK and Reactor: it offers blocking calls on JSON trees. */
@NullMarked
package dev.gyre.internal.mcp.wire;

import org.jspecify.annotations.NullMarked;

/** Events as the JSON lines that Agent SDK hosts and scripts read. */
@NullMarked
package dev.gyre.cli.wire;

import org.jspecify.annotations.NullMarked;

/** The Bash tool and its background jobs. */
@NullMarked
package dev.gyre.internal.tool.shell;

import org.jspecify.annotations.NullMarked;

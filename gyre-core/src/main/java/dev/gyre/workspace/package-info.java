/** The surroundings of a conversation. */
@NullMarked
package dev.gyre.workspace;

import org.jspecify.annotations.NullMarked;

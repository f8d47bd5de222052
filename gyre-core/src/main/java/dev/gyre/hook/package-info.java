/** Java callbacks at fixed points of a conversation, with the input and output of Claude Code's hooks. */
@NullMarked
package dev.gyre.hook;

import org.jspecify.annotations.NullMarked;

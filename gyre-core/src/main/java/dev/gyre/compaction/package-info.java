/** The layers that keep a conversation within its model's window, and the account of what fills that window. */
@NullMarked
package dev.gyre.compaction;

import org.jspecify.annotations.NullMarked;

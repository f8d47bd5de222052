/** The journal: each fact of a conversation as an entry, and the conversation's state as a fold over them. */
@NullMarked
package dev.gyre.internal.journal;

import org.jspecify.annotations.NullMarked;

/** The flags of a conversation, and what they mean for the engine. */
@NullMarked
package dev.gyre.cli.flag;

import org.jspecify.annotations.NullMarked;

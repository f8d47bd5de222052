/** What a prompt can hold beside text for the model: slash commands, shell commands and attached files. */
@NullMarked
package dev.gyre.internal.command;

import org.jspecify.annotations.NullMarked;

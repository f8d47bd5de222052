/** The prompt: editing, history and completion. */
@NullMarked
package dev.gyre.cli.terminal.edit;

import org.jspecify.annotations.NullMarked;

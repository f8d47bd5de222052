/** How the things that happen in a conversation look. */
@NullMarked
package dev.gyre.cli.terminal.view;

import org.jspecify.annotations.NullMarked;

/** The kinds of dialog: a choice, a text to enter, and a list to pick from. */
@NullMarked
package dev.gyre.cli.terminal.dialog;

import org.jspecify.annotations.NullMarked;

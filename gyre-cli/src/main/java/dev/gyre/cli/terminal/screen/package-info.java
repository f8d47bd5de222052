/** The terminal as a device: its modes, its keys and its output. */
@NullMarked
package dev.gyre.cli.terminal.screen;

import org.jspecify.annotations.NullMarked;

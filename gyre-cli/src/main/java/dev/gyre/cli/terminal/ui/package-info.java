/** The thread that draws, and the parts that it draws and gives keys to. */
@NullMarked
package dev.gyre.cli.terminal.ui;

import org.jspecify.annotations.NullMarked;

/** The interactive terminal. Nothing here loads in a headless run. */
@NullMarked
package dev.gyre.cli.terminal;

import org.jspecify.annotations.NullMarked;

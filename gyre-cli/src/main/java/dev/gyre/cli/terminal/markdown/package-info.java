/** Renders Markdown, whole or as it arrives. */
@NullMarked
package dev.gyre.cli.terminal.markdown;

import org.jspecify.annotations.NullMarked;

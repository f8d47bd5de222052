/** The questions that Gyre, the model and MCP servers put to the user. Each blocks its caller until it is answered. */
@NullMarked
package dev.gyre.cli.terminal.question;

import org.jspecify.annotations.NullMarked;

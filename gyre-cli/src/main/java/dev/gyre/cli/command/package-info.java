/** The subcommands, each a class named after it. */
@NullMarked
package dev.gyre.cli.command;

import org.jspecify.annotations.NullMarked;

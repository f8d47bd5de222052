/** The command's surroundings: streams, signals and exit codes. */
@NullMarked
package dev.gyre.cli.io;

import org.jspecify.annotations.NullMarked;

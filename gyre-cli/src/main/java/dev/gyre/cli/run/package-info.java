/** Chooses the front end for a command line. */
@NullMarked
package dev.gyre.cli.run;

import org.jspecify.annotations.NullMarked;

/** Programs that the shell scripts run as source files. */
@NullMarked
package dev.gyre.scripts;

import org.jspecify.annotations.NullMarked;

/** The failures that Gyre reports to its caller. */
@NullMarked
package dev.gyre.error;

import org.jspecify.annotations.NullMarked;

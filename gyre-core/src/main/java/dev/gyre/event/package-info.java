/** What a turn tells its caller. */
@NullMarked
package dev.gyre.event;

import org.jspecify.annotations.NullMarked;

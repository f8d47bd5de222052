/** Judges a tool call by the rules and the mode. It never asks anybody: that is the loop's job. */
@NullMarked
package dev.gyre.internal.permission;

import org.jspecify.annotations.NullMarked;

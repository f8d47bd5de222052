/** Confines shell commands with the operating system's help. */
@NullMarked
package dev.gyre.internal.sandbox;

import org.jspecify.annotations.NullMarked;

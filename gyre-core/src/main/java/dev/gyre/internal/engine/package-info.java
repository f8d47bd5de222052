/** Puts one conversation together, and takes its turns from start to end. Features live in packages of their own. */
@NullMarked
package dev.gyre.internal.engine;

import org.jspecify.annotations.NullMarked;

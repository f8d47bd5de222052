/** Turns a model's name into a model that can be called. */
@NullMarked
package dev.gyre.internal.model;

import org.jspecify.annotations.NullMarked;

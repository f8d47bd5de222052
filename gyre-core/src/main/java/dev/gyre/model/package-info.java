/** The interface between the engine and a language model, whoever serves it. */
@NullMarked
package dev.gyre.model;

import org.jspecify.annotations.NullMarked;

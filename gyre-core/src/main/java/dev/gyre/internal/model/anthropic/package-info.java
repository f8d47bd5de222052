/** The Anthropic Messages API. */
@NullMarked
package dev.gyre.internal.model.anthropic;

import org.jspecify.annotations.NullMarked;

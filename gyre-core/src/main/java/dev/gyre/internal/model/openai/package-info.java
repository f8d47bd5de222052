/** The Chat Completions and Responses APIs. */
@NullMarked
package dev.gyre.internal.model.openai;

import org.jspecify.annotations.NullMarked;

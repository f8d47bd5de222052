/** What the model is told before the first prompt: the coding prompt, the state of git and the instruction files. */
@NullMarked
package dev.gyre.internal.prompt;

import org.jspecify.annotations.NullMarked;

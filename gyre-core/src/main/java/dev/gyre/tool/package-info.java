/** What the model can call. {@link dev.gyre.tool.Tool#of} makes a tool from a record and a lambda. */
@NullMarked
package dev.gyre.tool;

import org.jspecify.annotations.NullMarked;

/** The tools with which the model plans its work and consults the user. */
@NullMarked
package dev.gyre.internal.tool.plan;

import org.jspecify.annotations.NullMarked;

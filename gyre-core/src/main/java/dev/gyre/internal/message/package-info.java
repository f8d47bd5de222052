/** Messages as JSON, and as a valid request. */
@NullMarked
package dev.gyre.internal.message;

import org.jspecify.annotations.NullMarked;

/** One conversation's collaborators, and the life cycle of its turns. */
@NullMarked
package dev.gyre.internal.engine;

import org.jspecify.annotations.NullMarked;

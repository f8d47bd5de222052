/**
 * Gyre's entry points. A {@link dev.gyre.Gyre} holds what an application shares, and gives an
 * {@link dev.gyre.EngineBuilder}, which opens a {@link dev.gyre.QueryEngine} for each conversation.
 *
 * <p>The API uses four words throughout. A <em>conversation</em> is what one engine holds, and a <em>session</em> is its
 * stored form. A <em>turn</em> is one prompt and all that follows from it. A <em>step</em> is one reply of the model and
 * the calls that it makes.
 *
 * <p>Nothing is null unless it is marked {@code @Nullable}. Packages below {@code dev.gyre.internal} are not API.
 */
@NullMarked
package dev.gyre;

import org.jspecify.annotations.NullMarked;

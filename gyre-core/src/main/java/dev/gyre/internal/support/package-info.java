/** Small helpers that every package shares. Like all packages below {@code internal}, this is not API. */
@NullMarked
package dev.gyre.internal.support;

import org.jspecify.annotations.NullMarked;

/** Blocking HTTP, with each conversation's own proxy and certificate authorities. */
@NullMarked
package dev.gyre.internal.model.http;

import org.jspecify.annotations.NullMarked;

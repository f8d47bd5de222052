/** Where conversations are kept. */
@NullMarked
package dev.gyre.session;

import org.jspecify.annotations.NullMarked;

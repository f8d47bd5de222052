/** What is known of providers and models: addresses, quirks, windows and prices. */
@NullMarked
package dev.gyre.internal.model.catalogue;

import org.jspecify.annotations.NullMarked;

/** Tokens and money. Dollars are decimal, and a cost that is not known is never given as zero. */
@NullMarked
package dev.gyre.cost;

import org.jspecify.annotations.NullMarked;

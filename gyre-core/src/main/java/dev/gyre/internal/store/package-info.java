/** What session stores share: their rules, and files that only the owner can read. */
@NullMarked
package dev.gyre.internal.store;

import org.jspecify.annotations.NullMarked;

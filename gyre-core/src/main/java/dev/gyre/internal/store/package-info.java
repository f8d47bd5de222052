/** The files, locks and folders behind the default session store. */
@NullMarked
package dev.gyre.internal.store;

import org.jspecify.annotations.NullMarked;

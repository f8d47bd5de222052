/** What clients and workers tell each other through the session store. Nothing here knows of Temporal. */
@NullMarked
package dev.gyre.internal.cluster;

import org.jspecify.annotations.NullMarked;

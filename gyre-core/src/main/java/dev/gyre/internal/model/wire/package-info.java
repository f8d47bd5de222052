/** What all model APIs share: one attempt over HTTP, event streams, the reply being built, and classes of failure. */
@NullMarked
package dev.gyre.internal.model.wire;

import org.jspecify.annotations.NullMarked;

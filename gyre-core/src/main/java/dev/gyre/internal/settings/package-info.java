/** Settings files: where they are, which of them wins, and how much of a project's own may take effect. */
@NullMarked
package dev.gyre.internal.settings;

import org.jspecify.annotations.NullMarked;

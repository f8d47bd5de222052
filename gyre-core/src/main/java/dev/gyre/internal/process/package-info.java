/** Child processes that can be ended with all that they started, and that do not outlive the JVM. */
@NullMarked
package dev.gyre.internal.process;

import org.jspecify.annotations.NullMarked;

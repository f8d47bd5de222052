/** The two ends of a cluster. Only this package uses the jars in {@code lib/optional}, which other runs do not have. */
@NullMarked
package dev.gyre.cli.cluster;

import org.jspecify.annotations.NullMarked;

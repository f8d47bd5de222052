/** What Temporal stores and runs. Its history holds ids and journal positions, and no content. */
@NullMarked
package dev.gyre.internal.workflow;

import org.jspecify.annotations.NullMarked;

/** Stored sessions as people read them: listings, transcripts and diffs. */
@NullMarked
package dev.gyre.transcript;

import org.jspecify.annotations.NullMarked;

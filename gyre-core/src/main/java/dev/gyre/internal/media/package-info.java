/** Fits images and PDFs to what model APIs accept. */
@NullMarked
package dev.gyre.internal.media;

import org.jspecify.annotations.NullMarked;

/** Gets a reply from a model: builds the request, keeps to the budget, retries, and falls back. */
@NullMarked
package dev.gyre.internal.request;

import org.jspecify.annotations.NullMarked;

/** JSON Schemas from records, and values checked against either. */
@NullMarked
package dev.gyre.internal.schema;

import org.jspecify.annotations.NullMarked;

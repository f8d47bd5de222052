/** What a conversation is made of, in a form that belongs to no provider. */
@NullMarked
package dev.gyre.message;

import org.jspecify.annotations.NullMarked;

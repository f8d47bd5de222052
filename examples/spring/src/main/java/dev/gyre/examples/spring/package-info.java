/** A service that answers many users' questions about one project. */
@NullMarked
package dev.gyre.examples.spring;

import org.jspecify.annotations.NullMarked;

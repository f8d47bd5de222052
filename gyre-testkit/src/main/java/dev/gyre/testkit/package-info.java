/** A strict, scripted model server on loopback for testing agents. Start with {@link dev.gyre.testkit.ScriptedModel}. */
@NullMarked
package dev.gyre.testkit;

import org.jspecify.annotations.NullMarked;

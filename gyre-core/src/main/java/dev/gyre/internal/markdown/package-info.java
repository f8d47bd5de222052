/** Reads the Markdown files that configure an agent: instructions, rules, skills, commands and agents. */
@NullMarked
package dev.gyre.internal.markdown;

import org.jspecify.annotations.NullMarked;

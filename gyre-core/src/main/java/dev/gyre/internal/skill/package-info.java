/** Commands and skills that are written in Markdown, and the memory folder. */
@NullMarked
package dev.gyre.internal.skill;

import org.jspecify.annotations.NullMarked;

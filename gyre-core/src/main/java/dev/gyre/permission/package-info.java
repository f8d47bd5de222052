/** Who may do what: modes, rules, and the question put to the host when no rule decides. */
@NullMarked
package dev.gyre.permission;

import org.jspecify.annotations.NullMarked;

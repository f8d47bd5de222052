/** Works out what a shell command would run and which files it names. It knows nothing of rules. */
@NullMarked
package dev.gyre.internal.permission.shell;

import org.jspecify.annotations.NullMarked;

/** The control protocol: a host, such as an Agent SDK, drives many turns over standard input and output. */
@NullMarked
package dev.gyre.cli.host;

import org.jspecify.annotations.NullMarked;

/** The tool that reads web pages. */
@NullMarked
package dev.gyre.internal.tool.web;

import org.jspecify.annotations.NullMarked;

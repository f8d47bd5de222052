/**
 * Claude through Bedrock, Vertex and Foundry. Each vendor's library is behind a class of its own, which is not loaded
 * until a request needs it.
 */
@NullMarked
package dev.gyre.internal.cloud;

import org.jspecify.annotations.NullMarked;

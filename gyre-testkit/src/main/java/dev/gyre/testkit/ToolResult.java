package dev.gyre.testkit;

import tools.jackson.databind.JsonNode;

/**
 * What the model was told about one of its calls.
 *
 * @param text the text blocks, joined by line breaks
 * @param content the content as it was sent: a string, or an array of blocks
 */
public record ToolResult(String text, boolean isError, JsonNode content) {}

package dev.gyre.model;

import dev.gyre.message.Message;
import dev.gyre.message.ToolSpec;
import java.util.List;

/**
 * One request. Its history is valid: roles alternate from a user message on, no message or text is blank, and each
 * call has its result at the start of the next message. A block that an earlier request held is the same object.
 *
 * @param system the parts of the system prompt, none of them blank
 * @param maxTokens the output limit, thinking included, within the model's own
 */
public record ModelRequest(
        List<String> system, List<ToolSpec> tools, List<Message> messages, int maxTokens, ModelOptions options) {}

package dev.gyre.testkit;

import static dev.gyre.testkit.BrokenRule.require;
import static dev.gyre.testkit.BrokenRule.requireKnownFields;

import dev.gyre.testkit.MessagesRequest.Entry;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The Messages API's rules for the order of messages, calls and results, applied to one request. */
final class HistoryRules {
    private static final int MAX_MESSAGES = 100_000;
    private static final Set<String> SYSTEM_MESSAGE_FIELDS = Set.of("role", "content", "output_config", "clear_at");

    private final MessagesRequest request;
    private final List<Entry> messages;
    private final Set<String> calls = new HashSet<>();
    private final Set<String> answered = new HashSet<>();
    private final Set<String> openCalls = new LinkedHashSet<>();
    private final Set<String> openServerCalls = new HashSet<>();

    HistoryRules(MessagesRequest request) {
        this.request = request;
        this.messages = request.messages();
    }

    /** Checks the history, which may end in an assistant message if it resumes a reply that the server paused. */
    void check(boolean resumesPausedReply) {
        require(!messages.isEmpty(), "messages", "at least one message is required");
        require(messages.size() <= MAX_MESSAGES, "messages", "too many messages");
        require(
                roleAt(0).equals("user") || startsWithCompaction(),
                "messages.0",
                "the first message must use the \"user\" role");
        for (int i = 0; i < messages.size(); i++) {
            checkMessage(i);
        }
        requireNoOpenCalls(messages.getLast().path());
        boolean prefills =
                messages.getLast().role().equals("assistant") && !resumesPausedReply && !request.countsTokens();
        require(
                !prefills || request.model().acceptsPrefill(),
                "",
                "This model does not support assistant message prefill. The conversation must end with a user message.");
        if (Wire.type(request.body().path("thinking")).equals("enabled")) {
            checkTurnStartsWithThinking();
        }
    }

    private void checkMessage(int index) {
        Entry message = messages.get(index);
        boolean mayBeEmpty = message.json().has("output_config")
                || (index == messages.size() - 1 && message.role().equals("assistant"));
        require(
                !message.blocks().isEmpty() || mayBeEmpty,
                message.path(),
                "all messages must have non-empty content except for the optional final assistant message");
        requireKnownFields(
                message.json(),
                message.path(),
                message.role().equals("system") ? SYSTEM_MESSAGE_FIELDS : Set.of("role", "content"));
        switch (message.role()) {
            case "user" -> checkUser(message);
            case "assistant" -> checkAssistant(message, index);
            case "system" -> checkSystem(message, index);
            default -> throw new BrokenRule(message.path() + ".role: Input should be 'user', 'assistant' or 'system'");
        }
    }

    private void checkUser(Entry message) {
        for (int i = 0; i < message.blocks().size(); i++) {
            JsonNode block = message.blocks().get(i);
            if (Wire.type(block).equals("tool_result")) {
                String id = Wire.text(block, "tool_use_id");
                require(
                        answered.add(id),
                        message.pathOf(i),
                        "each tool_use must have a single result. Found multiple `tool_result` blocks with id: " + id);
                require(
                        openCalls.remove(id),
                        message.pathOf(i),
                        "unexpected `tool_use_id` found in `tool_result` blocks: " + id);
            } else {
                requireNoOpenCalls(message.path());
                require(
                        openServerCalls.isEmpty(),
                        message.pathOf(i),
                        "only `tool_result` blocks may follow an open `server_tool_use`");
            }
        }
    }

    private void checkAssistant(Entry message, int index) {
        if (!roleAt(index - 1).equals("assistant")) {
            requireNoOpenCalls(message.path());
        }
        for (int i = 0; i < message.blocks().size(); i++) {
            JsonNode block = message.blocks().get(i);
            String type = Wire.type(block);
            if (type.equals("tool_use") || type.equals("server_tool_use")) {
                String id = Wire.text(block, "id");
                require(calls.add(id), message.pathOf(i), "`tool_use` ids must be unique");
                (type.equals("tool_use") ? openCalls : openServerCalls).add(id);
            } else {
                openServerCalls.remove(Wire.text(block, "tool_use_id"));
            }
        }
        if (!message.blocks().isEmpty() && !roleAt(index + 1).equals("assistant")) {
            require(
                    !MessagesRequest.isThinking(message.blocks().getLast()),
                    message.path(),
                    "The final block in an assistant message cannot be `thinking`.");
        }
    }

    private void checkSystem(Entry message, int index) {
        String path = message.path();
        require(request.model().acceptsSystemMessages(), path, "role \"system\" is not supported for this model");
        require(!roleAt(index - 1).equals("assistant"), path, "a system message must follow a user message");
        require(
                !roleAt(index + 1).equals("user"),
                path,
                "a system message must be last, or be followed by an assistant message");
        request.requireBeta(
                message.json().has("output_config"),
                path + ".output_config",
                "mid-conversation-output-config-2026-07-01");
        request.requireBeta(
                message.json().has("clear_at"), path + ".clear_at", "mid-conversation-system-clear-at-2026-08-21");
    }

    /** The turn in progress is all that follows the last user message without results. */
    private void checkTurnStartsWithThinking() {
        Entry opening = null;
        for (Entry message : messages) {
            if (message.role().equals("user") && hasNoResults(message)) {
                opening = null;
            } else if (opening == null
                    && message.role().equals("assistant")
                    && !message.blocks().isEmpty()) {
                opening = message;
            }
        }
        if (opening != null) {
            require(
                    MessagesRequest.isThinking(opening.blocks().getFirst()),
                    opening.pathOf(0),
                    "Expected `thinking` or `redacted_thinking`. When `thinking` is enabled, the assistant's turn must start with a thinking block.");
        }
    }

    private static boolean hasNoResults(Entry message) {
        return message.blocks().stream().noneMatch(block -> Wire.type(block).equals("tool_result"));
    }

    private boolean startsWithCompaction() {
        return messages.getFirst().blocks().stream()
                .limit(1)
                .anyMatch(block -> Wire.type(block).equals("compaction"));
    }

    private void requireNoOpenCalls(String path) {
        if (!openCalls.isEmpty()) {
            throw new BrokenRule(path + ": `tool_use` ids were found without `tool_result` blocks immediately after: "
                    + String.join(", ", openCalls));
        }
    }

    private String roleAt(int index) {
        return index < 0 || index >= messages.size() ? "" : messages.get(index).role();
    }
}

package dev.gyre.testkit;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Checks the thinking in one request, and signs that of its reply.
 *
 * <p>A signature is three fingerprints: of the block's own text, of everything but thinking before it, and of the
 * thinking block before it. So thinking may be dropped from the start or the end, but not from the middle, and not be
 * put back. Nothing is remembered, so a conversation can go on with another server.
 */
final class Signatures {
    private static final String NO_EARLIER_THINKING = "first";

    private final boolean binds;
    private long prefix;
    private long prefixOfLastMessage;
    private String latest = NO_EARLIER_THINKING;
    private @Nullable String fault;

    Signatures(MessagesRequest request) {
        JsonNode binding = request.body().path("thinking").path("block_binding");
        binds = request.model().bindsThinking()
                && !Wire.text(binding, "prefix_mismatch_behavior").equals("drop_block");
        request.loadedTools().forEach(tool -> extend("tool", tool));
        request.system().forEach(block -> extend("system", block));
        request.messages().forEach(this::read);
    }

    void check() {
        if (fault != null) {
            throw new BrokenRule(fault);
        }
    }

    /** Returns the fingerprint of the whole conversation. */
    long prefix() {
        return prefix;
    }

    /** Returns the fingerprint of the conversation without its last message. */
    long prefixOfLastMessage() {
        return prefixOfLastMessage;
    }

    /** Signs the next thinking block of the reply. */
    String sign(String thinking) {
        String signature = fingerprint(thinking) + "." + Long.toHexString(prefix) + "." + latest;
        latest = fingerprint(signature);
        return signature;
    }

    static String seal(String secret) {
        return secret + "." + fingerprint(secret);
    }

    private void read(MessagesRequest.Entry message) {
        prefixOfLastMessage = prefix;
        // A reply that went on after a pause may have been joined to its first part, so a reply can begin at any block.
        List<Long> starts = new ArrayList<>();
        for (int i = 0; i < message.blocks().size(); i++) {
            JsonNode block = message.blocks().get(i);
            starts.add(prefix);
            switch (Wire.type(block)) {
                case "thinking" -> verify(block, starts, message.pathOf(i));
                case "redacted_thinking" -> verifySeal(Wire.text(block, "data"), message.pathOf(i));
                default -> extend(message.role(), block);
            }
        }
    }

    private void verify(JsonNode block, List<Long> starts, String path) {
        String signature = Wire.text(block, "signature");
        String[] parts = signature.split("\\.", -1);
        if (parts.length != 3
                || !block.has("thinking")
                || !parts[0].equals(fingerprint(Wire.text(block, "thinking")))) {
            refuse(path + ": Invalid `signature` in `thinking` block");
            return;
        }
        boolean samePrefix = starts.stream().map(Long::toHexString).anyMatch(parts[1]::equals);
        boolean sameOrder = latest.equals(NO_EARLIER_THINKING) || latest.equals(parts[2]);
        if (binds && !(samePrefix && sameOrder)) {
            refuse(path + ": Invalid `signature` in `thinking` block. The block is bound to a different conversation.");
        }
        latest = fingerprint(signature);
    }

    private void verifySeal(String data, String path) {
        if (!data.equals(seal(data.substring(0, Math.max(0, data.lastIndexOf('.')))))) {
            refuse(path + ": Invalid `data` in `redacted_thinking` block");
        }
    }

    /** A JSON object's hash code ignores the order of its keys, as the API's signatures do. */
    private void extend(String role, JsonNode block) {
        prefix = Wire.chain(
                Wire.chain(prefix, role.hashCode()),
                MessagesRequest.unmarked(block).hashCode());
    }

    private void refuse(String message) {
        fault = requireNonNullElse(fault, message);
    }

    private static String fingerprint(String text) {
        return Long.toHexString(Wire.chain(text.length(), text.hashCode()));
    }
}

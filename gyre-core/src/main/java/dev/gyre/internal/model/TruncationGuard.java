package dev.gyre.internal.model;

import dev.gyre.internal.model.wire.Portable;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import java.util.List;

/**
 * Stands before a server that drops old messages without a word when a prompt does not fit, and turns that into the
 * error that any other server gives.
 *
 * <p>The server has no way to count tokens, so they are estimated on the high side, and more so once it has counted
 * more than the estimate. A reply is refused too if the server counted far less than it was sent.
 */
final class TruncationGuard implements Model {
    private static final int LEAST_ROOM_FOR_OUTPUT = 256;
    private static final int TOKENS_PER_IMAGE = 1500;
    private static final int TOKENS_PER_WRAPPER = 8;

    private final Model model;
    private volatile double correction = 1;

    TruncationGuard(Model model) {
        this.model = model;
    }

    @Override
    public ModelInfo info() {
        return model.info();
    }

    @Override
    public void requireReady() {
        model.requireReady();
    }

    @Override
    public Reply send(ModelRequest request, Listener listener) throws ModelException {
        int window = info().window();
        long estimate = estimate(request);
        long prompt = Math.round(estimate * correction);
        if (prompt + LEAST_ROOM_FOR_OUTPUT > window) {
            throw tooLong(prompt + LEAST_ROOM_FOR_OUTPUT, window);
        }
        // Output that passed the window's end would push the start of the prompt out.
        int maxTokens = (int) Math.min(request.maxTokens(), window - prompt);
        Reply reply = model.send(
                new ModelRequest(request.system(), request.tools(), request.messages(), maxTokens, request.options()),
                listener);
        long counted = reply.usage().prompt();
        if (counted > 0 && counted < estimate / 3 && estimate > window / 2) {
            throw tooLong(0, window).withCharges(reply.charges());
        }
        correction = Math.max(1, (double) counted / estimate);
        return reply;
    }

    private ModelException tooLong(long prompt, int window) {
        String message = "The prompt does not fit the " + window + " tokens that Ollama gives " + info().name()
                + ". For a larger window, start Ollama with OLLAMA_CONTEXT_LENGTH set.";
        return new ModelException(ModelException.Kind.PROMPT_TOO_LONG, message)
                .withOverflow(new ModelException.Overflow(prompt, window));
    }

    private static long estimate(ModelRequest request) {
        return request.system().stream().mapToLong(TruncationGuard::tokens).sum()
                + request.tools().stream()
                        .mapToLong(tool -> tokens(tool.name() + tool.description() + Json.write(tool.inputSchema())))
                        .sum()
                + request.messages().stream()
                        .mapToLong(message -> tokens(message.content()))
                        .sum();
    }

    private static long tokens(List<Block> blocks) {
        long total = 0;
        for (Block block : blocks) {
            total += switch (block) {
                case Block.Thinking thinking -> tokens(thinking.text());
                case Block.ToolCall call -> tokens(call.name() + Json.write(call.input()));
                case Block.ToolResult result -> tokens(result.content());
                case Block.Image image -> TOKENS_PER_IMAGE;
                default -> tokens(Portable.describe(block));
            };
        }
        return total;
    }

    /** Letters and spaces take a quarter of a token, punctuation a half, and digits and all else a whole one. */
    private static long tokens(String text) {
        long quarters = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            quarters += c > 127 || Character.isDigit(c) ? 4 : c == ' ' || Character.isLetter(c) ? 1 : 2;
        }
        return TOKENS_PER_WRAPPER + quarters / 4;
    }
}

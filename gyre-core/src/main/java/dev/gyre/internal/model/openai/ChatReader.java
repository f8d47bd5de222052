package dev.gyre.internal.model.openai;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.gyre.cost.Charge;
import dev.gyre.internal.model.wire.Api;
import dev.gyre.internal.model.wire.Draft;
import dev.gyre.internal.model.wire.EventSource;
import dev.gyre.internal.model.wire.Failures;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelException.Kind;
import dev.gyre.model.Reply;
import dev.gyre.model.StopReason;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads one reply of the Chat Completions API.
 *
 * <p>Servers name the reasoning field differently and want it back under the same name, so that name is kept as the
 * thinking block's signature. Reasoning that came in tags has none, and is not sent back.
 */
final class ChatReader implements Api.ReplyReader {
    static final String DETAILS = "reasoning_details";

    private static final byte[] DONE = "[DONE]".getBytes(UTF_8);
    private static final List<String> REASONING_FIELDS = List.of("reasoning_content", "reasoning");

    private record Call(String id, int index, Draft.Part part) {}

    private final Target target;
    private final ReplyBuilder builder;
    private final ThinkTags tags = new ThinkTags();
    private final List<Call> calls = new ArrayList<>();
    private final ReasoningDetails details = new ReasoningDetails();
    private final StringBuilder refusal = new StringBuilder();
    private Draft.@Nullable Part prose;
    private JsonNode usage = Json.object();
    private String finishReason = "";
    private boolean done;

    ChatReader(Target target, ReplyBuilder builder) {
        this.target = target;
        this.builder = builder;
    }

    @Override
    public boolean event(EventSource.Data data) throws ModelException {
        done = data.is(DONE);
        if (!done) {
            read(data.tree(), "delta");
        }
        return !done;
    }

    @Override
    public void whole(JsonNode body) throws ModelException {
        if (!body.has("choices")) {
            throw Failures.ofEvent(body);
        }
        read(body, "message");
        done = true;
    }

    private void read(JsonNode chunk, String field) throws ModelException {
        usage = chunk.path("usage").isObject() ? chunk.path("usage") : usage;
        JsonNode choice = chunk.path("choices").path(0);
        if (chunk.hasNonNull("error") || choice.hasNonNull("error")) {
            throw Failures.ofEvent(chunk.hasNonNull("error") ? chunk : choice);
        }
        builder.start(Json.text(chunk, "id"));
        JsonNode delta = choice.path(field);
        for (String name : REASONING_FIELDS) {
            if (!text(delta, name).isEmpty()) {
                write("thinking", text(delta, name), name);
                break;
            }
        }
        delta.path(DETAILS).forEach(details::add);
        write(tags.add(contentOf(delta)));
        refusal.append(text(delta, "refusal"));
        for (JsonNode call : delta.path("tool_calls")) {
            addTo(call);
        }
        finishReason = text(choice, "finish_reason").isEmpty() ? finishReason : text(choice, "finish_reason");
    }

    private void write(ThinkTags.Split content) throws ModelException {
        write("thinking", content.thinking(), "");
        write("text", content.text(), "");
    }

    private void write(String type, String piece, String signature) throws ModelException {
        if (piece.isEmpty()) {
            return;
        }
        if (prose == null || !prose.json().has(type)) {
            closeProse();
            prose = type.equals("text") ? builder.openText() : builder.openThinking(signature);
        }
        builder.append(prose, piece);
    }

    private void closeProse() {
        if (prose != null) {
            builder.close(prose);
            prose = null;
        }
    }

    private void addTo(JsonNode delta) throws ModelException {
        JsonNode function = delta.path("function");
        Draft.Part part = partFor(text(delta, "id"), delta.path("index").asInt(-1), text(function, "name"));
        if (delta.hasNonNull("extra_content")) {
            part.json().set("extra_content", delta.path("extra_content"));
        }
        builder.append(
                part,
                function.path("arguments").isObject()
                        ? Json.write(function.path("arguments"))
                        : text(function, "arguments"));
    }

    /** Finds a delta's call by its id, else by its index, else takes the latest. Some servers give neither. */
    private Draft.Part partFor(String id, int index, String name) {
        for (Call call : calls.reversed()) {
            boolean sameIndex = index < 0 || index == call.index();
            boolean matches = id.isEmpty() ? sameIndex : id.equals(call.id()) && sameIndex;
            if (matches
                    && (name.isEmpty()
                            || (index >= 0 && !id.isEmpty())
                            || !call.part().hasWholeInput())) {
                if (!name.isEmpty()) {
                    call.part().json().put("name", name);
                }
                return call.part();
            }
        }
        closeProse();
        // Calls may be interleaved, so the one before is closed, and can start to run, only if its input is whole.
        if (!calls.isEmpty() && calls.getLast().part().hasWholeInput()) {
            builder.close(calls.getLast().part());
        }
        calls.add(new Call(id, index, builder.openCall(id, name)));
        return calls.getLast().part();
    }

    @Override
    public Reply reply() throws ModelException {
        if (!done && finishReason.isEmpty()) {
            throw Failures.cutShort();
        }
        StopReason stop = switch (finishReason) {
            case "", "stop", "tool_calls", "function_call" ->
                refusal.isEmpty() ? StopReason.END_TURN : StopReason.REFUSAL;
            case "length" -> StopReason.MAX_TOKENS;
            case "content_filter" -> StopReason.REFUSAL;
            case "error", "insufficient_system_resource" ->
                throw new ModelException(Kind.SERVER_ERROR, "The server gave up on the reply: " + finishReason);
            default -> calls.isEmpty() ? StopReason.UNKNOWN : StopReason.TOOL_USE;
        };
        write(tags.rest());
        String detail = stop == StopReason.UNKNOWN ? finishReason : refusal.isEmpty() ? null : refusal.toString();
        Reply reply = builder.finish(stop, detail, charge());
        if (details.isEmpty()) {
            return reply;
        }
        List<Block> content = new ArrayList<>(reply.content());
        content.addFirst(new Block.Native(
                target.provider().name(), ReplyBuilder.typed("reasoning").set(DETAILS, details.json()), true));
        return new Reply(
                reply.id(),
                List.copyOf(content),
                reply.brokenCalls(),
                reply.stopReason(),
                detail,
                reply.usage(),
                reply.charges());
    }

    @Override
    public List<Charge> charges() {
        return usage.isEmpty() ? List.of() : List.of(charge());
    }

    private Charge charge() {
        return target.charge(Target.usage(usage, "prompt_tokens", "completion_tokens", 0), usage);
    }

    /** Some servers send a list of parts in place of a string. */
    private static String contentOf(JsonNode delta) {
        return delta.path("content").isArray()
                ? delta.path("content")
                        .valueStream()
                        .map(part -> text(part, "text"))
                        .collect(joining())
                : text(delta, "content");
    }

    private static String text(JsonNode json, String field) {
        return requireNonNullElse(Json.text(json, field), "");
    }
}

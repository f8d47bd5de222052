package dev.gyre.mcp;

import static java.util.Objects.requireNonNull;

import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import java.lang.System.Logger.Level;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts one server's questions to one conversation's callback. */
final class Elicitor implements UnaryOperator<JsonNode> {
    private static final System.Logger LOG = System.getLogger(Elicitor.class.getName());

    private final String server;
    private final Elicitation.@Nullable Callback callback;

    Elicitor(String server, Elicitation.@Nullable Callback callback) {
        this.server = server;
        this.callback = callback;
    }

    @Override
    public JsonNode apply(JsonNode params) {
        Elicitation.Answer answer = ask(new Elicitation(
                server,
                params.path("message").asString(""),
                params.get("requestedSchema"),
                Json.text(params, "url"),
                Json.text(params, "elicitationId")));
        ObjectNode result = Json.object().put("action", Names.of(answer.action()));
        return answer.action() == Elicitation.Action.ACCEPT && answer.content() != null
                ? result.set("content", answer.content())
                : result;
    }

    private Elicitation.Answer ask(Elicitation question) {
        try {
            return callback == null ? Elicitation.Answer.DECLINE : requireNonNull(callback.ask(question));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Exception e) {
            LOG.log(Level.WARNING, "The elicitation callback failed, so the question is cancelled", e);
        }
        return Elicitation.Answer.CANCEL;
    }
}

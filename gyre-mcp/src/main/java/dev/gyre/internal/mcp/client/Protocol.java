package dev.gyre.internal.mcp.client;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.Gyre;
import dev.gyre.error.GyreException;
import dev.gyre.internal.mcp.wire.Caller;
import dev.gyre.internal.mcp.wire.Link;
import dev.gyre.internal.mcp.wire.Peer;
import dev.gyre.internal.mcp.wire.RequestFailure;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Speaks to a server in the revision that it knows: with a handshake, or else the stateless one. Thread-safe. */
final class Protocol {
    private static final List<String> HANDSHAKE_REVISIONS =
            List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");
    private static final String META = "io.modelcontextprotocol/";
    private static final int URL_ELICITATION_REQUIRED = -32042;
    private static final int MAX_INPUT_ROUNDS = 10;
    private static final int MAX_LIST_ITEMS = 10_000;

    private final Peer peer;
    private final JsonNode roots;
    private final JsonNode greeting;
    private final @Nullable ObjectNode statelessMeta;

    private Protocol(Peer peer, JsonNode roots, JsonNode greeting, @Nullable ObjectNode statelessMeta) {
        this.peer = peer;
        this.roots = roots;
        this.greeting = greeting;
        this.statelessMeta = statelessMeta;
    }

    /**
     * Tries the handshake first, which nearly all servers know. Some of the older ones hang or exit on any other first
     * message, whereas a stateless server refuses it at once.
     */
    static Protocol begin(Link link, Peer peer, JsonNode roots, boolean elicits, Deadline deadline)
            throws InterruptedException {
        ObjectNode client = Json.object().put("name", "gyre").put("version", Gyre.version());
        ObjectNode capabilities = Json.object().set("roots", Json.object());
        if (elicits) {
            capabilities.putObject("elicitation").set("form", Json.object()).set("url", Json.object());
        }
        JsonNode greeting;
        try {
            ObjectNode offer = Json.object()
                    .put("protocolVersion", HANDSHAKE_REVISIONS.getFirst())
                    .set("capabilities", capabilities)
                    .set("clientInfo", client);
            greeting = peer.request("initialize", offer, deadline.left(), Caller.NOBODY);
        } catch (RequestFailure refusal) {
            ObjectNode meta = Json.object()
                    .put(META + "protocolVersion", Peer.STATELESS_REVISION)
                    .set(META + "clientCapabilities", capabilities)
                    .set(META + "clientInfo", client);
            Peer stateless = link.statelessAfter(peer, refusal).orElseThrow(() -> refusal);
            try {
                return new Protocol(
                        stateless,
                        roots,
                        stateless.request(
                                "server/discover", Json.object().set("_meta", meta), deadline.left(), Caller.NOBODY),
                        meta);
            } catch (RequestFailure neither) {
                throw refusal;
            }
        }
        String revision = greeting.path("protocolVersion").asString("");
        if (!HANDSHAKE_REVISIONS.contains(revision)) {
            throw new GyreException("It speaks the revision '" + Texts.brief(revision, 40)
                    + "' of the protocol, which Gyre does not know.");
        }
        peer.initialized(revision, deadline.left());
        return new Protocol(peer, roots, greeting, null);
    }

    Listing listing(Deadline deadline) throws InterruptedException {
        List<JsonNode> tools = offers("tools") ? list("tools/list", "tools", deadline) : List.of();
        List<JsonNode> prompts = List.of();
        List<String> warnings = List.of();
        try {
            prompts = offers("prompts") ? list("prompts/list", "prompts", deadline) : prompts;
        } catch (GyreException e) {
            warnings = List.of("Its prompts are left out. " + Texts.describe(e));
        }
        JsonNode info = statelessMeta == null
                ? greeting.path("serverInfo")
                : greeting.path("_meta").path(META + "serverInfo");
        return new Listing(
                info,
                requireNonNullElse(Json.text(greeting, "instructions"), ""),
                offers("resources"),
                tools,
                prompts,
                warnings);
    }

    /** Returns the items of all pages. */
    List<JsonNode> list(String method, String field, Deadline deadline) throws InterruptedException {
        List<JsonNode> items = new ArrayList<>();
        Set<String> cursors = new HashSet<>();
        ObjectNode params = Json.object();
        while (true) {
            JsonNode page = request(method, params, deadline.left(), Caller.NOBODY);
            page.path(field).forEach(items::add);
            String cursor = Json.text(page, "nextCursor");
            if (items.size() > MAX_LIST_ITEMS || cursors.size() > MAX_LIST_ITEMS) {
                throw new GyreException("It lists more than " + MAX_LIST_ITEMS + " " + field + ".");
            } else if (cursor == null || cursor.isEmpty() || !cursors.add(cursor)) {
                return List.copyOf(items);
            }
            params.put("cursor", cursor);
        }
    }

    /** A stateless server asks its questions in a result, and wants the request again with the answers. */
    JsonNode request(String method, ObjectNode params, Duration silence, Caller caller) throws InterruptedException {
        JsonNode result = send(method, params, silence, caller);
        for (int round = 1;
                statelessMeta != null && "input_required".equals(Json.text(result, "resultType"));
                round++) {
            if (round > MAX_INPUT_ROUNDS) {
                throw new GyreException("It still wanted more input after " + MAX_INPUT_ROUNDS + " rounds.");
            }
            ObjectNode again = params.deepCopy();
            result.path("inputRequests")
                    .forEachEntry((key, question) ->
                            again.withObjectProperty("inputResponses").set(key, answer(question, caller)));
            if (result.hasNonNull("requestState")) {
                again.set("requestState", result.path("requestState"));
            }
            result = send(method, again, silence, caller);
        }
        return result;
    }

    /** A stateless server reports changes only while a request for them is open. This blocks for as long. */
    void listen() throws InterruptedException {
        ObjectNode wanted = Json.object();
        for (String list : List.of("tools", "prompts")) {
            if (greeting.path("capabilities").path(list).path("listChanged").asBoolean(false)) {
                wanted.put(list + "ListChanged", true);
            }
        }
        if (statelessMeta != null && !wanted.isEmpty()) {
            send("subscriptions/listen", Json.object().set("notifications", wanted), Peer.NO_LIMIT, Caller.NOBODY);
        }
    }

    private JsonNode send(String method, ObjectNode params, Duration silence, Caller caller)
            throws InterruptedException {
        try {
            return peer.request(
                    method,
                    statelessMeta == null
                            ? params
                            : Json.object().setAll(params).set("_meta", statelessMeta),
                    silence,
                    caller);
        } catch (RequestFailure failure) {
            JsonNode pages = failure.error().at("/data/elicitations");
            if (failure.error().path("code").asInt(0) != URL_ELICITATION_REQUIRED || pages.isEmpty()) {
                throw failure;
            }
            boolean accepted = pages.valueStream()
                    .allMatch(
                            page -> "accept".equals(Json.text(caller.elicitor().apply(page), "action")));
            throw new GyreException(
                    "It needs the user to finish a step in the browser first. "
                            + (accepted
                                    ? "The user agreed to; try again when they are done."
                                    : "The user did not agree to."),
                    failure);
        }
    }

    private JsonNode answer(JsonNode question, Caller caller) {
        String method = question.path("method").asString("");
        return switch (method) {
            case "elicitation/create" -> caller.elicitor().apply(question.path("params"));
            case "roots/list" -> roots;
            default -> throw new GyreException("It asked for " + method + ", which Gyre does not offer.");
        };
    }

    private boolean offers(String capability) {
        return greeting.path("capabilities").hasNonNull(capability);
    }
}

package dev.gyre.cli.host;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.wire.JsonLineReader;
import dev.gyre.cli.wire.JsonLineWriter;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.internal.message.BlockJson;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Prompt;
import java.io.IOException;
import tools.jackson.databind.JsonNode;

/**
 * Reads a host's messages until its input ends, and then lets the turns that it asked for finish. The engine opens with
 * the first message, because {@code initialize} may still change its options.
 */
public final class HostMode {
    private final Invocation invocation;
    private final Flags flags;
    private final JsonLineWriter out;
    private final HostLink link;
    private final HostSession session;
    private final ControlRequests requests;

    public HostMode(Flags flags, Invocation invocation, EngineBuilder builder) {
        if (!flags.outputFormat().equals("stream-json")) {
            throw new Flags.UsageException("--input-format stream-json needs --output-format stream-json.");
        }
        flags.choice(Flag.PERMISSION_PROMPT_TOOL, "stdio");
        flags.choice(Flag.PERMISSION_PROMPTS, "host", "none");
        this.invocation = invocation;
        this.flags = flags;
        this.out = JsonLineWriter.of(invocation.out(), this::engine);
        this.link = new HostLink(out);
        this.session = new HostSession(new HostOptions(builder, flags, invocation, link), out, invocation);
        this.requests = new ControlRequests(session, link);
    }

    /** Returns the exit code, which agrees with the last result. */
    public int run() {
        try (session) {
            JsonLineReader reader = new JsonLineReader(invocation.in());
            while (reader.next(this::dispatch, this::refuse)) {
                session.requireUsable();
            }
            link.close();
            flags.prompt().map(Prompt::of).ifPresent(prompt -> session.turns().add(prompt, Turns.Priority.LATER));
            requests.awaitAll();
            return session.awaitEnd();
        } catch (IOException e) {
            throw new GyreException("Cannot read standard input: " + Texts.describe(e), e);
        }
    }

    private QueryEngine engine() {
        return session.engine();
    }

    private void dispatch(JsonNode message) {
        switch (message.path("type").asString("")) {
            case "user" -> submit(message);
            case "control_request" -> requests.handle(message.path("request_id"), message.path("request"));
            case "control_response" -> link.answered(message.path("response"));
            case "control_cancel_request" -> requests.cancel(message.path("request_id"));
            case "keep_alive" -> {}
            default -> throw new GyreException("its type must be user, control_request or control_response");
        }
    }

    private void submit(JsonNode message) {
        JsonNode content = message.at("/message/content");
        if (!content.isString() && !content.isArray()) {
            throw new GyreException("a user message needs message.content, as text or as blocks");
        }
        String id = requireNonNullElse(Json.text(message, "uuid"), "");
        Prompt prompt = new Prompt(
                id.isEmpty() ? Ids.next() : id,
                BlockJson.readContent(content),
                message.path("isSynthetic").asBoolean(false),
                originOf(message),
                message.path("shouldQuery").asBoolean(true));
        session.turns()
                .add(
                        prompt,
                        Names.parse(
                                Turns.Priority.class, message.path("priority").asString("later"), "priority"));
    }

    private static Prompt.Origin originOf(JsonNode message) {
        if (message.path("client_composed").asBoolean(false)) {
            return Prompt.Origin.LITERAL;
        }
        return message.path("remote").asBoolean(false) ? Prompt.Origin.REMOTE : Prompt.Origin.LOCAL;
    }

    private void refuse(String problem) {
        session.requireUsable();
        invocation.warn(problem);
        out.write(new Event.Warning("bad_input", problem));
        out.flush();
    }
}

package dev.gyre.examples.spring;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.error.SessionBusyException;
import dev.gyre.error.SessionNotFoundException;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.message.Prompt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/**
 * Streams each answer as server-sent events. An engine lives for one request: between requests a conversation is only its
 * stored session. Whoever knows a session's id can go on with it, so a real service checks who owns it.
 */
@RestController
class ChatController {
    record Question(String text, @Nullable String sessionId) {}

    private final Gyre gyre;
    private final Path project;

    ChatController(Gyre gyre, @Value("${chat.project}") String project) {
        this.gyre = gyre;
        this.project = Path.of(project);
    }

    @PostMapping("/chat")
    SseEmitter chat(@RequestBody Question question) {
        Prompt prompt = Prompt.of(question.text()).literal(); // so that no user runs a slash command
        EngineBuilder builder = gyre.engine(project)
                .builtInTools("Read", "Grep", "Glob")
                .maxBudgetUsd(0.5)
                .partialMessages(true);
        if (question.sessionId() != null) {
            builder.resume(question.sessionId());
        }
        QueryEngine engine = builder.open();
        SseEmitter client = new SseEmitter();
        Thread.startVirtualThread(() -> answer(engine, prompt, client));
        return client;
    }

    @ExceptionHandler(SessionNotFoundException.class)
    @ResponseStatus(HttpStatus.NOT_FOUND)
    void unknownSession() {}

    @ExceptionHandler(SessionBusyException.class)
    @ResponseStatus(HttpStatus.CONFLICT)
    void stillAnswering() {}

    /** A slow client slows its own turn. When it leaves, the next send fails, and closing the engine cancels the turn. */
    private static void answer(QueryEngine engine, Prompt prompt, SseEmitter client) {
        try (engine) {
            for (Event event : engine.submitMessage(prompt)) {
                switch (event) {
                    case Event.Init init -> send(client, "session", init.sessionId());
                    case Event.Partial piece when !piece.text().isEmpty() -> send(client, "text", piece.text());
                    case Event.Tombstone dropped -> send(client, "discard", "");
                    case Result result -> send(client, "end", result.reason().name());
                    default -> {}
                }
            }
        } catch (IOException | RuntimeException failure) {
            client.completeWithError(failure);
            return;
        }
        client.complete();
    }

    /** As JSON, a value keeps its line breaks and leading spaces. */
    private static void send(SseEmitter client, String name, String value) throws IOException {
        client.send(SseEmitter.event().name(name).data(Map.of("value", value)));
    }
}

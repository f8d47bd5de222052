package dev.gyre.extension;

import java.util.function.Consumer;
import dev.gyre.event.Event;
import tools.jackson.databind.JsonNode;
import java.util.Optional;
import dev.gyre.permission.PermissionMode;
import dev.gyre.session.SessionStore;
import dev.gyre.workspace.Workspace;

/** The conversation, as its extensions see it. Thread-safe. */
public interface ExtensionContext {
    String sessionId();

    Workspace workspace();

    SessionStore store();

    PermissionMode permissionMode();

    /** Sends an event to the turn's reader, waiting if that is slow. Between turns, the next turn gets it. */
    void emit(Event event);

    /** Gives the model a note with its next request. */
    void tell(String note);

    /** Ends the running turn before its next request or call. */
    void stopTurn(String reason);

    /** Returns the value last stored under a key. It follows the conversation through resume, fork and rewind. */
    Optional<JsonNode> recall(String key);

    void remember(String key, JsonNode value);

    /** Appends a fact to the journal. Facts take no memory, and a rewind leaves them as they are. */
    void record(String kind, JsonNode fact);

    /** Reads all facts of a kind from the store, oldest first. */
    void facts(String kind, Consumer<JsonNode> reader);
}

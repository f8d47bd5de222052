package dev.gyre.extension;

import dev.gyre.event.Event;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.SettingSource;
import dev.gyre.session.SessionStore;
import dev.gyre.tool.ToolOutput;
import dev.gyre.workspace.Workspace;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The conversation, as its extensions see it. Thread-safe. */
public interface ExtensionContext {
    String sessionId();

    Workspace workspace();

    SessionStore store();

    PermissionMode permissionMode();

    /** Returns the settings that are in force, merged. Treat them as read-only. */
    JsonNode settings();

    /** Returns the levels whose configuration files may be read. */
    Set<SettingSource> settingSources();

    /** Returns whether the project's own files may run programs and widen permissions. */
    boolean projectTrusted();

    /** Returns whether the model's API can hold back the definition of a tool until it is needed. */
    boolean modelDefersTools();

    /** Sends an event to the turn's reader, waiting if that is slow. Between turns, the next turn gets it. */
    void emit(Event event);

    /** Gives the model a note with its next request. */
    void tell(String note);

    /** Runs a tool for the main agent during a turn, if the rules allow that with no question. Otherwise the error output says why not. */
    ToolOutput callUnasked(String tool, ObjectNode input);

    /** Lets allow rules hold until the running turn ends. */
    void allowForTurn(List<String> rules);

    /** Lets deny rules hold until the running turn ends. */
    void denyForTurn(List<String> rules);

    /** Ends the running turn before its next request or call. */
    void stopTurn(String reason);

    /** Returns the value last stored under a key. It follows the conversation through resume, fork and rewind. */
    Optional<JsonNode> recall(String key);

    /** Stores a value in the journal, for {@link #recall}. */
    void remember(String key, JsonNode value);

    /** Appends a fact to the journal. Facts take no memory, and a rewind leaves them as they are. */
    void record(String kind, JsonNode fact);

    /** Reads all facts of a kind from the store, oldest first. */
    void facts(String kind, Consumer<JsonNode> reader);
}

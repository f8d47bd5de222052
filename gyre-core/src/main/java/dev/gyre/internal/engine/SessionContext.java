package dev.gyre.internal.engine;

import dev.gyre.event.Event;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.loop.DirectCall;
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

/** A session, as its extensions see it. */
record SessionContext(Session session) implements ExtensionContext {
    @Override
    public String sessionId() {
        return session.journal().sessionId();
    }

    @Override
    public Workspace workspace() {
        return session.workspace();
    }

    @Override
    public SessionStore store() {
        return session.journal().store();
    }

    @Override
    public PermissionMode permissionMode() {
        return session.permissions().mode();
    }

    @Override
    public JsonNode settings() {
        return session.settings().merged();
    }

    @Override
    public Set<SettingSource> settingSources() {
        return session.options().settingSources;
    }

    @Override
    public boolean projectTrusted() {
        return session.settings().projectTrusted();
    }

    @Override
    public boolean modelDefersTools() {
        return session.models().current().info().defersTools();
    }

    @Override
    public void emit(Event event) {
        session.events().emit(event);
    }

    @Override
    public void tell(String note) {
        session.mailbox().tell(note);
    }

    @Override
    public void stopTurn(String reason) {
        session.mailbox().stopTurn(reason);
    }

    @Override
    public Optional<JsonNode> recall(String key) {
        return session.journal().conversation().recall(key);
    }

    @Override
    public void remember(String key, JsonNode value) {
        session.journal().append(new Entry.Remembered(key, value));
    }

    @Override
    public void record(String kind, JsonNode fact) {
        session.journal().append(new Entry.Fact(kind, fact));
    }

    @Override
    public void facts(String kind, Consumer<JsonNode> reader) {
        session.journal().scan((position, entry) -> {
            if (entry instanceof Entry.Fact fact && fact.kind().equals(kind)) {
                reader.accept(fact.data());
            }
        });
    }

    @Override
    public ToolOutput callUnasked(String tool, ObjectNode input) {
        return DirectCall.ifAllowed(session.turn().scope(), tool, input);
    }

    @Override
    public void denyForTurn(List<String> rules) {
        session.turn().deny(rules);
    }

    @Override
    public void allowForTurn(List<String> rules) {
        session.turn().allow(rules);
    }
}

package dev.gyre.cli.acp;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.io.Lifetime;
import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers an editor's requests until its input ends, and then ends all its sessions. */
public final class AcpServer {
    private static final int PROTOCOL_VERSION = 1;
    private static final int MAX_OPEN_SESSIONS = 1000;
    private static final int MAX_LISTED_SESSIONS = 200;
    private static final String CAPABILITIES = """
            {"loadSession": true,
             "promptCapabilities": {"image": true, "embeddedContext": true},
             "mcpCapabilities": {"http": true, "sse": true},
             "sessionCapabilities": {"list": {}, "resume": {}, "close": {}, "additionalDirectories": {}}}""";

    private final Gyre gyre;
    private final Invocation invocation;
    private final EditorOptions options;
    private final RpcPeer editor;
    private final Map<String, EditorSession> sessions = new ConcurrentHashMap<>();
    private volatile boolean showsNotices;

    public AcpServer(Gyre gyre, Flags flags, Invocation invocation) {
        this.gyre = gyre;
        this.invocation = invocation;
        this.options = new EditorOptions(gyre, flags, invocation);
        this.editor = new RpcPeer(invocation);
    }

    public void run() throws IOException {
        new Lifetime(invocation, gyre, () -> sessions.values().forEach(EditorSession::cancel));
        try {
            editor.serve(this::handle);
        } finally {
            sessions.values().forEach(EditorSession::cancel);
            editor.awaitAnswers();
        }
    }

    private void handle(RpcPeer.Request request) {
        switch (request.method()) {
            case "initialize" -> request.reply(initialize(request.params()));
            case "session/new" -> request.inBackground(() -> start(request));
            case "session/load" -> request.inBackground(() -> resume(request, EditorSession::replay));
            case "session/resume" -> request.inBackground(() -> resume(request, session -> {}));
            case "session/list" -> request.inBackground(() -> request.reply(list(request.params())));
            case "session/close" -> close(request);
            case "session/prompt" -> sessionOf(request).prompt(request);
            case "session/cancel" -> sessionOf(request).cancel();
            case "session/set_mode" -> {
                sessionOf(request).controls().set(Controls.MODE, request.text("modeId"));
                request.reply(Json.object());
            }
            case "session/set_config_option" -> {
                Controls controls = sessionOf(request).controls();
                controls.set(request.text("configId"), request.text("value"));
                request.reply(controls.options());
            }
            default ->
                throw new RpcException(RpcException.METHOD_NOT_FOUND, "Gyre has no method " + request.method() + ".");
        }
    }

    private ObjectNode initialize(JsonNode params) {
        showsNotices = params.at("/clientCapabilities/session/notices").isObject();
        return Json.object()
                .put("protocolVersion", PROTOCOL_VERSION)
                .set("agentCapabilities", Json.parse(CAPABILITIES))
                .set("authMethods", Json.array())
                .set(
                        "agentInfo",
                        Json.object().put("name", "gyre").put("title", "Gyre").put("version", Gyre.version()));
    }

    private void start(RpcPeer.Request request) {
        String id = Ids.next();
        EditorSession session = open(id, options.builder(request.params()).sessionId(id));
        request.reply(session.controls().state().put("sessionId", id));
        session.controls().announceCommands(); // only now does the editor know the id
    }

    private void resume(RpcPeer.Request request, Consumer<EditorSession> beforeReply) {
        String id = request.text("sessionId");
        EngineBuilder builder = options.builder(request.params()).resume(id);
        Optional.ofNullable(sessions.remove(id)).ifPresent(EditorSession::close); // it holds the journal
        EditorSession session = open(id, builder);
        beforeReply.accept(session);
        request.reply(session.controls().state());
        session.controls().announceCommands();
    }

    private EditorSession open(String id, EngineBuilder builder) {
        if (sessions.size() >= MAX_OPEN_SESSIONS) {
            throw new GyreException(MAX_OPEN_SESSIONS + " sessions are open already. Close one.");
        }
        EditorSession session = new EditorSession(builder, new SessionLink(editor, id, showsNotices));
        sessions.put(id, session);
        return session;
    }

    private void close(RpcPeer.Request request) {
        EditorSession session = sessionOf(request);
        sessions.values().remove(session);
        request.inBackground(() -> {
            session.close();
            request.reply(Json.object());
        });
    }

    private ObjectNode list(JsonNode params) {
        Path folder = params.hasNonNull("cwd") ? EditorOptions.folder(params.path("cwd")) : null;
        return Json.object()
                .set(
                        "sessions",
                        Json.array(
                                gyre.sessions().list(folder, MAX_LISTED_SESSIONS),
                                stored -> Json.object()
                                        .put("sessionId", stored.info().id())
                                        .put("cwd", stored.info().folder().toString())
                                        .put("title", stored.title())
                                        .put(
                                                "updatedAt",
                                                stored.info().changed().toString())));
    }

    private EditorSession sessionOf(RpcPeer.Request request) {
        String id = request.text("sessionId");
        EditorSession session = sessions.get(id);
        if (session == null) {
            throw new RpcException(RpcException.NOT_FOUND, "The session " + id + " is not open.");
        }
        return session;
    }
}

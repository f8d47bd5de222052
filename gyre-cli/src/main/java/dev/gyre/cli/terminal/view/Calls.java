package dev.gyre.cli.terminal.view;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.event.Event;
import dev.gyre.message.Block;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The calls that have not ended yet, the main agent's and its subagents'. */
final class Calls {
    private final Map<String, CallView> own = new LinkedHashMap<>();
    private final Map<String, CallView> nested = new HashMap<>();
    private final Path project;

    Calls(Path project) {
        this.project = project;
    }

    CallView add(Block.ToolCall call) {
        return own.computeIfAbsent(call.id(), id -> new CallView(call, project));
    }

    boolean isOpen(String callId) {
        return own.containsKey(callId);
    }

    void refused(String callId) {
        own.remove(callId);
    }

    void approved(String callId) {
        Optional.ofNullable(own.getOrDefault(callId, nested.get(callId))).ifPresent(CallView::approved);
    }

    List<Line> end(Event.ToolResult event, int width) {
        CallView call = own.remove(event.result().callId());
        return call == null ? List.of() : call.ended(event, width);
    }

    /** Returns the one line that stands for a call of an earlier run. */
    Optional<Line> replay(Block.ToolResult result, int width) {
        return Optional.ofNullable(own.remove(result.callId())).map(call -> call.headline(result, width));
    }

    /** Shows a subagent's work under its call, and returns lasting lines only for the files that it changes. */
    List<Line> fromSubagent(String parentId, Event event, int width) {
        if (event instanceof Event.Assistant reply) {
            for (Block.ToolCall call : reply.message().blocks(Block.ToolCall.class)) {
                CallView view = new CallView(call, project);
                nested.put(call.id(), view);
                Optional.ofNullable(own.get(parentId)).ifPresent(parent -> parent.delegated(view));
            }
        } else if (event instanceof Event.ToolResult result) {
            CallView call = nested.remove(result.result().callId());
            if (call != null && result.details() != null && result.details().has("diff")) {
                return call.ended(result, width);
            }
        }
        return List.of();
    }

    List<Line> live(int width) {
        return own.values().stream()
                .filter(CallView::isRunning)
                .flatMap(call -> call.live(width).stream())
                .toList();
    }

    /** Forgets the calls of a reply that broke off. Subagents in the background go on. */
    void clearOwn() {
        own.clear();
    }

    void clear() {
        own.clear();
        nested.clear();
    }
}

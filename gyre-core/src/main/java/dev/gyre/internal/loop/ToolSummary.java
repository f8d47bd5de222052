package dev.gyre.internal.loop;

import dev.gyre.event.Event;
import dev.gyre.internal.message.CallLabel;
import dev.gyre.message.Block;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Sums up the calls of a step in one line: {@code Read 3 times, Bash mvn test (1 failed)}. */
final class ToolSummary {
    private final Map<String, List<Block.ToolCall>> callsByTool = new LinkedHashMap<>();
    private final List<String> callIds = new ArrayList<>();
    private int failures;

    void add(Block.ToolCall call, boolean failed) {
        callsByTool.computeIfAbsent(call.name(), name -> new ArrayList<>()).add(call);
        callIds.add(call.id());
        failures += failed ? 1 : 0;
    }

    Event.ToolSummary toEvent() {
        StringJoiner line = new StringJoiner(", ", "", failures == 0 ? "" : " (" + failures + " failed)");
        callsByTool.forEach((tool, calls) ->
                line.add(calls.size() == 1 ? CallLabel.of(calls.getFirst()) : tool + " " + calls.size() + " times"));
        return new Event.ToolSummary(line.toString(), List.copyOf(callIds));
    }
}

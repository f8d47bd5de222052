package dev.gyre.internal.compaction.layer;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.compaction.ContextView;
import dev.gyre.internal.message.Tokens;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Splice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A result with the call that it answers, and the message that holds it. */
record Exchange(Block.ToolCall call, Block.ToolResult result, Message message) {
    /** The results of these tools are instructions or the user's own words. */
    private static final Set<String> GUIDING_TOOLS = Set.of("Skill", "AskUserQuestion", "ExitPlanMode");

    /** How a note begins that the engine has added to a result and that still holds later, such as a folder's instructions. */
    private static final String STANDING_NOTE = "Gyre:";

    private static final long MIN_BULKY_TOKENS = 250;

    /** Returns those that lie wholly within the messages. */
    static List<Exchange> in(List<Message> messages) {
        Map<String, Block.ToolCall> calls = new HashMap<>();
        List<Exchange> exchanges = new ArrayList<>();
        for (Message message : messages) {
            for (Block block : message.content()) {
                if (block instanceof Block.ToolCall call) {
                    calls.put(call.id(), call);
                } else if (block instanceof Block.ToolResult result && calls.containsKey(result.callId())) {
                    exchanges.add(new Exchange(calls.get(result.callId()), result, message));
                }
            }
        }
        return exchanges;
    }

    /** Returns those whose results the model has not seen. */
    static List<Exchange> unseen(ContextView context) {
        List<Message> messages = context.messages();
        return in(messages.subList(Math.max(0, context.firstUnseen() - 1), messages.size()));
    }

    /** Returns the older ones that trimming may take: not guidance, and not the last sight of a file still in use. */
    static List<Exchange> stale(ContextView context) {
        List<Message> messages = context.messages();
        int firstRecent = context.firstRecent();
        Set<String> inUse = new HashSet<>();
        for (Block.ToolCall call :
                Steps.calls(messages.subList(firstRecent, messages.size())).values()) {
            inUse.add(fileOf(call));
        }
        inUse.remove("");
        List<Exchange> stale = new ArrayList<>();
        Set<Exchange> lastSights = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Exchange> all = in(messages);
        for (Exchange exchange : all.reversed()) {
            if (exchange.call.name().equals("Read") && exchange.isBulky() && inUse.remove(fileOf(exchange.call))) {
                lastSights.add(exchange);
            }
        }
        for (Exchange exchange :
                all.subList(0, in(messages.subList(0, firstRecent)).size())) {
            if (!lastSights.contains(exchange)
                    && !GUIDING_TOOLS.contains(exchange.call.name())
                    && !exchange.holdsNativeBlocks()) {
                stale.add(exchange);
            }
        }
        return stale;
    }

    /** Returns the splices that give results new content. A message of a caller's history may hold several results. */
    static List<Splice> rewriting(List<Exchange> exchanges, Function<Exchange, List<Block>> newContent) {
        Map<String, Message> changed = new LinkedHashMap<>();
        for (Exchange exchange : exchanges) {
            Message message = changed.getOrDefault(exchange.message.id(), exchange.message);
            List<Block> blocks = new ArrayList<>(message.content());
            blocks.set(
                    blocks.indexOf(exchange.result),
                    new Block.ToolResult(
                            exchange.result.callId(), newContent.apply(exchange), exchange.result.isError()));
            changed.put(message.id(), message.withContent(blocks));
        }
        return changed.values().stream().map(Splice::replacing).toList();
    }

    /** Returns whether the result, less its standing notes, is clearly larger than a stub would be. */
    boolean isBulky() {
        List<Block> content = new ArrayList<>(result.content());
        content.removeAll(standingNotes());
        return content.stream().mapToLong(Tokens::of).sum() > MIN_BULKY_TOKENS;
    }

    /** Such a block may be what keeps a deferred tool loaded. */
    boolean holdsNativeBlocks() {
        return result.content().stream().anyMatch(Block.Native.class::isInstance);
    }

    List<Block> standingNotes() {
        return result.content().stream()
                .skip(1)
                .filter(block -> block instanceof Block.Text text && text.text().startsWith(STANDING_NOTE))
                .toList();
    }

    private static String fileOf(Block.ToolCall call) {
        return requireNonNullElse(Json.text(call.input(), "file_path"), "");
    }
}

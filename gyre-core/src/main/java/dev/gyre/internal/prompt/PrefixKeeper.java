package dev.gyre.internal.prompt;

import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.journal.TurnState;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.tool.AnswerTool;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.RecordTool;
import dev.gyre.tool.Tool;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps the system prompt and the tools as they were first sent, since the prompt cache and signed reasoning depend on
 * them. It journals a new prefix only when the caller really wants another one.
 *
 * <p>The system prompt is what was authored, followed by one part that was gathered when the conversation began.
 */
public final class PrefixKeeper {
    private final Journal journal;
    private final Supplier<List<String>> authored;
    private final boolean authoredByCaller;
    private final Supplier<String> gathered;
    private boolean reconciled;

    /** If the caller has authored nothing, a resumed conversation keeps what it has. */
    public PrefixKeeper(
            Journal journal, Supplier<List<String>> authored, boolean authoredByCaller, Supplier<String> gathered) {
        this.journal = journal;
        this.authored = authored;
        this.authoredByCaller = authoredByCaller;
        this.gathered = gathered;
    }

    /** Makes the stored prefix offer these tools. */
    public void update(Collection<Tool> tools, boolean modelDefersTools) {
        Entry.Prefix stored = journal.conversation().prefix();
        if (stored == null) {
            journal.append(new Entry.Prefix(
                    system(gathered.get()), tools.stream().map(Tool::spec).toList()));
        } else {
            List<String> system =
                    authoredByCaller && !reconciled ? system(stored.system().getLast()) : stored.system();
            List<ToolSpec> specs = specs(stored.tools(), tools, modelDefersTools);
            if (!system.equals(stored.system()) || !specs.equals(stored.tools())) {
                journal.append(new Entry.Prefix(system, specs));
            }
        }
        reconciled = true;
    }

    private List<String> system(String lastPart) {
        return Stream.concat(authored.get().stream(), Stream.of(lastPart))
                .filter(part -> !part.isBlank())
                .map(Texts::wellFormed)
                .toList();
    }

    /**
     * A new engine drops the tools that its caller has taken away. Apart from that, tools are only added: one that has
     * gone stays on offer, and a call to it gets an error.
     */
    private List<ToolSpec> specs(List<ToolSpec> stored, Collection<Tool> tools, boolean modelDefersTools) {
        Map<String, Tool> unlisted = new LinkedHashMap<>();
        tools.forEach(tool -> unlisted.put(tool.spec().name(), tool));
        List<ToolSpec> specs = new ArrayList<>(stored.size());
        for (ToolSpec old : stored) {
            Tool tool = unlisted.remove(old.name());
            if (tool != null) {
                specs.add(hasChanged(old, tool) ? tool.spec() : old);
            } else if ((old.deferred() ? modelDefersTools : reconciled)
                    || old.name().equals(TurnState.ANSWER)) {
                specs.add(old);
            }
        }
        unlisted.values().forEach(tool -> specs.add(tool.spec()));
        return specs;
    }

    /** A newer Gyre's wording of a built-in tool is no reason to lose the cache; a caller's change to its own is. */
    private boolean hasChanged(ToolSpec old, Tool tool) {
        if (tool instanceof AnswerTool || (!reconciled && tool instanceof RecordTool<?>)) {
            return !old.equals(tool.spec());
        }
        return old.deferred() != tool.spec().deferred()
                || (!reconciled && !old.inputSchema().equals(tool.spec().inputSchema()));
    }
}

package dev.gyre.internal.compaction;

import dev.gyre.event.Event;
import dev.gyre.extension.Call;
import dev.gyre.extension.Command;
import dev.gyre.extension.Extension;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.journal.OutputFiles;
import dev.gyre.internal.request.Requester;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.model.ModelException;
import dev.gyre.tool.ToolOutput;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Keeps one agent's context within its model's window during a turn. All its state is in the journal. */
public final class Compactor {
    /**
     * What compaction works with.
     *
     * @param settings the merged settings
     */
    public record Setup(
            Journal journal,
            Requester requester,
            OutputFiles outputs,
            Extension extensions,
            Consumer<Event> events,
            Cancellation cancellation,
            JsonNode settings) {}

    private final Setup setup;

    public Compactor(Setup setup) {
        this.setup = setup;
    }

    /** Returns the most characters that one result may have in this model's window. Thread-safe. */
    public int resultLimit() {
        return setup.requester().model().window();
    }

    /** Sees each result before it enters the context, on the call's own thread. */
    public ToolOutput admit(Call call, ToolOutput output) {
        return output;
    }

    /** Sheds what is due before a request. No call is open. */
    public void beforeRequest() {}

    /** Shrinks the context after the API found it too long, and returns whether another try is worth it. */
    public boolean shrink(ModelException.Overflow overflow) {
        return false;
    }

    /** Returns the slash commands about context and cost. */
    public List<Command> commands() {
        return List.of();
    }
}

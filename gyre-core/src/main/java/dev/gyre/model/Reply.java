package dev.gyre.model;

import dev.gyre.cost.Charge;
import dev.gyre.cost.Usage;
import dev.gyre.message.Block;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A whole answer of a model.
 *
 * @param id the provider's id for it
 * @param content may be empty, or hold blank text
 * @param brokenCalls the ids of calls whose input was cut off or was not a JSON object; their input is empty here
 * @param stopDetail the provider's explanation of a refusal, or its own word for an unknown stop reason
 * @param usage of the last pass of the main model, so its prompt and output are the size of the context
 * @param charges all that was billed, for advisors and server-side compaction too
 */
public record Reply(
        String id,
        List<Block> content,
        Set<String> brokenCalls,
        StopReason stopReason,
        @Nullable String stopDetail,
        Usage usage,
        List<Charge> charges) {}

package dev.gyre.tool;

import java.util.concurrent.Callable;
import java.util.function.Supplier;

/**
 * A call that is ready to run.
 *
 * @param access what it would touch
 * @param work runs on a virtual thread of its own, which is interrupted to cancel it. Whatever it throws goes to the
 *     model as an error. If it returns soon after an interrupt, the model gets that output too.
 * @param preview a unified diff of what it would change, for a permission question, or empty text
 */
public record Action(Access access, Callable<ToolOutput> work, Supplier<String> preview) {
    public Action(Access access, Callable<ToolOutput> work) {
        this(access, work, () -> "");
    }
}

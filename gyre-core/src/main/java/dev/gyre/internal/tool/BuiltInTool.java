package dev.gyre.internal.tool;

import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Action;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import tools.jackson.databind.node.ObjectNode;

/** A tool whose definition is fixed, and which reads its input field by field. */
public abstract class BuiltInTool implements Tool {
    private final ToolSpec spec;

    protected BuiltInTool(ToolSpec spec) {
        this.spec = spec;
    }

    @Override
    public final ToolSpec spec() {
        return spec;
    }

    @Override
    public final Action prepare(ObjectNode input, ToolContext context) {
        return prepare(new Input(input), context);
    }

    /** Has the contract of {@link Tool#prepare}. */
    protected abstract Action prepare(Input input, ToolContext context);
}

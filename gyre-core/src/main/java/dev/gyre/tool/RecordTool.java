package dev.gyre.tool;

import dev.gyre.internal.schema.RecordBinding;
import dev.gyre.internal.schema.RecordSchema;
import dev.gyre.internal.support.Binding;
import dev.gyre.message.ToolSpec;
import java.lang.reflect.AnnotatedElement;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A tool made of a record and a lambda by {@link Tool#of}. Immutable. */
public final class RecordTool<I extends Record> implements Tool {
    private static final Pattern LEGAL_NAME = Pattern.compile("[a-zA-Z0-9_-]{1,64}");

    /** Carries out a call. */
    @FunctionalInterface
    public interface Handler<I> {
        @Nullable
        Object handle(I input) throws Exception;
    }

    /** Carries out a call, with the conversation at hand. */
    @FunctionalInterface
    public interface ContextHandler<I> {
        @Nullable
        Object handle(I input, ToolContext context) throws Exception;
    }

    private final ToolSpec spec;
    private final Class<I> inputType;
    private final ContextHandler<I> handler;
    private final Access access;
    private final int maxResultSizeChars;
    private final Duration timeout;

    private RecordTool(
            ToolSpec spec,
            Class<I> inputType,
            ContextHandler<I> handler,
            Access access,
            int maxResultSizeChars,
            Duration timeout) {
        this.spec = spec;
        this.inputType = inputType;
        this.handler = handler;
        this.access = access;
        this.maxResultSizeChars = maxResultSizeChars;
        this.timeout = timeout;
    }

    static <I extends Record> RecordTool<I> create(
            String name, String description, Class<I> input, ContextHandler<I> handler) {
        if (!LEGAL_NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("A tool's name is 1 to 64 letters, digits, '_' or '-': " + name);
        }
        ToolSpec spec = new ToolSpec(name, description, RecordSchema.of(input, RecordTool::descriptionOf));
        return new RecordTool<>(spec, input, handler, Access.UNKNOWN, DEFAULT_MAX_RESULT_SIZE_CHARS, DEFAULT_TIMEOUT);
    }

    /** Vouches that the tool changes nothing: it runs unasked and in parallel, and again if a stream is retried. */
    public RecordTool<I> readOnly() {
        return new RecordTool<>(spec, inputType, handler, Access.HARMLESS, maxResultSizeChars, timeout);
    }

    /** Returns this tool with another {@link #maxResultSizeChars}. */
    public RecordTool<I> withMaxResultSizeChars(int chars) {
        if (chars < 1) {
            throw new IllegalArgumentException("A tool's result limit must be at least 1, not " + chars);
        }
        return new RecordTool<>(spec, inputType, handler, access, chars, timeout);
    }

    /** Returns this tool with another {@link #timeout}. */
    public RecordTool<I> withTimeout(Duration limit) {
        if (!limit.isPositive()) {
            throw new IllegalArgumentException("A tool's timeout must be positive, not " + limit);
        }
        return new RecordTool<>(spec, inputType, handler, access, maxResultSizeChars, limit);
    }

    @Override
    public ToolSpec spec() {
        return spec;
    }

    @Override
    public int maxResultSizeChars() {
        return maxResultSizeChars;
    }

    @Override
    public Duration timeout() {
        return timeout;
    }

    @Override
    public Action prepare(ObjectNode input, ToolContext context) {
        I value = RecordBinding.bind(input, inputType);
        return new Action(access, () -> switch (handler.handle(value, context)) {
            case null -> ToolOutput.of("Done.");
            case ToolOutput output -> output;
            case CharSequence text -> ToolOutput.of(text.toString());
            case Object other -> ToolOutput.of(Binding.MAPPER.writeValueAsString(other));
        });
    }

    private static @Nullable String descriptionOf(AnnotatedElement element) {
        Description description = element.getAnnotation(Description.class);
        return description == null ? null : description.value();
    }
}

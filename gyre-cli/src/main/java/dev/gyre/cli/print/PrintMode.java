package dev.gyre.cli.print;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.flag.McpFlags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.io.Lifetime;
import dev.gyre.cli.wire.JsonLineWriter;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.message.Prompt;
import dev.gyre.permission.Decision;
import java.util.Optional;
import java.util.function.Function;

/** Runs one turn and prints it. Standard output carries only the chosen format. */
public final class PrintMode {
    private final Flags flags;
    private final Invocation invocation;

    public PrintMode(Flags flags, Invocation invocation) {
        this.flags = flags;
        this.invocation = invocation;
    }

    /** Returns the exit code. */
    public int run(EngineBuilder builder) {
        String format = flags.outputFormat();
        if (flags.text(Flag.PERMISSION_PROMPT_TOOL).isPresent()) {
            throw new Flags.UsageException(Flag.PERMISSION_PROMPT_TOOL + " needs --input-format stream-json.");
        }
        Function<QueryEngine, Turn> start = opening();
        try (QueryEngine engine =
                builder.extension(McpFlags.builder(flags, invocation).build()).open()) {
            Turn turn = start.apply(engine);
            Lifetime lifetime = new Lifetime(invocation, engine, engine::interrupt);
            return print(turn, format, JsonLineWriter.of(invocation.out(), () -> engine), lifetime);
        }
    }

    /** Prints a turn in a format, and returns the exit code that agrees with its result. */
    public int print(Turn turn, String format, JsonLineWriter lines, Lifetime lifetime) {
        boolean streams = format.equals("stream-json");
        TextPrinter text = new TextPrinter(invocation);
        for (Event event : turn) {
            if (lifetime.isTerminating()) {
                return Invocation.FAILURE;
            } else if (format.equals("text")) {
                text.print(event);
            } else if (streams || event instanceof Result) {
                lines.write(event);
            }
            if ((event instanceof Result || !turn.isReady()) && !lines.flush()) {
                turn.close();
                invocation.warn("Standard output was closed, so the turn was stopped.");
                return Invocation.FAILURE;
            }
        }
        return turn.result().isError() ? Invocation.FAILURE : Invocation.SUCCESS;
    }

    private Function<QueryEngine, Turn> opening() {
        Optional<Decision> decision = flags.decision();
        if (decision.isEmpty()) {
            String prompt = new PromptInput(invocation).read(flags.prompt());
            return engine -> engine.submitMessage(prompt);
        }
        return engine -> {
            flags.prompt().map(Prompt::of).ifPresent(engine::queue);
            return engine.resumeTurn(decision.get());
        };
    }
}

package dev.gyre.cli.host;

import dev.gyre.QueryEngine;
import dev.gyre.cli.io.Lifetime;
import dev.gyre.cli.wire.JsonLineWriter;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.message.Block;
import dev.gyre.message.Prompt;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs a host's prompts one after another, and prints their events. A prompt's turn starts before the next line is
 * read, so an interrupt that follows it on the input always finds it. Thread-safe.
 */
final class Turns {
    private static final int MAX_WAITING = 10_000;

    /** When a prompt that comes during a turn gets to the model. */
    enum Priority {
        /** It interrupts the turn, and goes first. */
        NOW,
        /** It joins the turn at its next step. */
        NEXT,
        /** It gets a turn of its own. */
        LATER
    }

    private final QueryEngine engine;
    private final JsonLineWriter out;
    private final Lifetime lifetime;
    private final boolean forwardsSubagentText;
    private final Deque<Prompt> waiting = new ArrayDeque<>();
    private CompletableFuture<Boolean> idle = CompletableFuture.completedFuture(true);
    private boolean running;

    Turns(QueryEngine engine, JsonLineWriter out, Lifetime lifetime, boolean forwardsSubagentText) {
        this.engine = engine;
        this.out = out;
        this.lifetime = lifetime;
        this.forwardsSubagentText = forwardsSubagentText;
    }

    synchronized void add(Prompt prompt, Priority priority) {
        if (!running) {
            start(engine.submitMessage(prompt));
        } else if (waiting.size() >= MAX_WAITING) {
            throw new GyreException(MAX_WAITING + " prompts are waiting already");
        } else if (priority == Priority.NOW) {
            waiting.addFirst(prompt);
            engine.interrupt();
        } else if (priority == Priority.NEXT) {
            engine.queue(prompt);
        } else {
            waiting.add(prompt);
        }
    }

    synchronized void interrupt() {
        engine.interrupt();
    }

    /** Returns the ids of the prompts that have not reached the model. */
    synchronized List<String> waitingIds() {
        reclaimQueued();
        return waiting.stream().map(Prompt::id).toList();
    }

    /** Withdraws a prompt that has not reached the model, and returns whether there was one. */
    synchronized boolean withdraw(String id) {
        reclaimQueued();
        return waiting.removeIf(prompt -> prompt.id().equals(id));
    }

    /** Withdraws all such prompts, and returns their ids. */
    synchronized List<String> withdrawAll() {
        List<String> ids = waitingIds();
        waiting.clear();
        return ids;
    }

    /** Waits until no prompt is left, and returns whether the last turn succeeded. */
    boolean awaitAll() {
        CompletableFuture<Boolean> end;
        synchronized (this) {
            end = idle;
        }
        return end.join();
    }

    /** Takes back the prompts that were to join the running turn, so that they get turns of their own. */
    private void reclaimQueued() {
        engine.takeQueued().reversed().forEach(waiting::addFirst);
    }

    private void start(Turn first) {
        running = true;
        CompletableFuture<Boolean> end = new CompletableFuture<>();
        idle = end;
        Thread.ofPlatform().name("gyre-output").daemon().start(() -> {
            boolean succeeded = false;
            try {
                for (Turn turn = first; turn != null; ) {
                    Result result = printUpToResult(turn);
                    succeeded = !result.isError();
                    turn = finish(result);
                }
            } finally {
                end.complete(succeeded);
            }
        });
    }

    private Result printUpToResult(Turn turn) {
        for (Event event : turn) {
            if (!(event instanceof Result) && !lifetime.isTerminating()) {
                (forwardsSubagentText ? Optional.of(event) : withoutSubagentText(event, false)).ifPresent(out::write);
                if (!turn.isReady() && !out.flush()) {
                    engine.interrupt(); // nobody is listening
                }
            }
        }
        return turn.result();
    }

    /** Leaves a subagent only its calls and their results, since hosts show any other text as the agent's own. */
    private static Optional<Event> withoutSubagentText(Event event, boolean ofSubagent) {
        return switch (event) {
            case Event.FromSubagent(String callId, Event inner) ->
                withoutSubagentText(inner, true).map(kept -> new Event.FromSubagent(callId, kept));
            case Event.User prompt when ofSubagent -> Optional.empty();
            case Event.Assistant reply
            when ofSubagent -> {
                List<Block> calls = List.copyOf(reply.message().blocks(Block.ToolCall.class));
                yield Optional.of(new Event.Assistant(
                        reply.message().withContent(calls),
                        reply.replyId(),
                        reply.model(),
                        reply.stopReason(),
                        reply.usage()));
            }
            default -> Optional.of(event);
        };
    }

    /** Prints a result and takes the next prompt in one step, so that the host's reaction finds the state that it saw. */
    private synchronized @Nullable Turn finish(Result result) {
        if (!lifetime.isTerminating()) {
            out.write(result);
        }
        reclaimQueued();
        running = !lifetime.isTerminating() && out.flush() && !waiting.isEmpty();
        return running ? engine.submitMessage(waiting.removeFirst()) : null;
    }
}

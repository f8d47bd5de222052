package dev.gyre.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.gyre.event.Event;
import dev.gyre.internal.output.OutputLimit;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import dev.gyre.tool.ToolOutput;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A call on a virtual thread of its own. It comes to an output whatever the tool does: throw, hang or overrun. */
final class RunningCall {
    private static final System.Logger LOG = System.getLogger(RunningCall.class.getName());
    private static final Duration TICK = Duration.ofMillis(500);
    private static final int TICKS_PER_HEARTBEAT = 10;
    /** How many ticks an interrupted tool gets to return before it is left behind. */
    private static final int TICKS_OF_GRACE = 2;

    private final Plan plan;
    private final Scope scope;
    private final long startedAt = System.nanoTime();
    private final CountDownLatch done = new CountDownLatch(1);
    private final Thread thread = Thread.ofVirtual().name("gyre-tool").unstarted(this::run);
    private volatile ToolOutput output = ToolOutput.error("The tool gave no result.");
    private volatile @Nullable String stopNote;

    private RunningCall(Plan plan, Scope scope) {
        this.plan = plan;
        this.scope = scope;
    }

    static RunningCall start(Plan plan, Scope scope) {
        RunningCall call = new RunningCall(plan, scope);
        call.thread.start();
        return call;
    }

    Block.ToolCall call() {
        return plan.toolCall();
    }

    Plan.Lane lane() {
        return plan.lane();
    }

    /** Waits for the output, interrupting the tool at its time limit. */
    @SuppressWarnings("ThreadPriorityCheck") // nothing relies on the yield
    ToolOutput await() {
        Thread.yield(); // in a busy JVM a short call is then over, which spares setting and cancelling a timer
        try {
            for (int ticks = 1, ticksStopped = 0; !done.await(TICK.toNanos(), TimeUnit.NANOSECONDS); ticks++) {
                Duration elapsed = Duration.ofNanos(System.nanoTime() - startedAt);
                if (stopNote != null && ++ticksStopped >= TICKS_OF_GRACE) {
                    return ToolOutput.error(stopNote + " It has not stopped, and may still be running.");
                } else if (elapsed.compareTo(plan.tool().timeout()) > 0) {
                    stop("This call timed out after " + plan.tool().timeout().toMillis()
                            + " ms and may have partly run.");
                } else if (ticks % TICKS_PER_HEARTBEAT == 0) {
                    scope.emit(new Event.Progress(call(), elapsed, ""));
                }
            }
            return output;
        } catch (InterruptedException e) {
            throw new IllegalStateException("The turn's thread is interrupted only where it allows that", e);
        }
    }

    void abandon() {
        stop("This call was interrupted and may have partly run.");
    }

    private synchronized void stop(String note) {
        if (stopNote == null) {
            stopNote = note;
            thread.interrupt();
        }
    }

    private void run() {
        try (Cancellation.Registration ignored = scope.cancellation().onCancel(this::abandon)) {
            ToolOutput result = scope.extensions().aroundCall(plan.call(scope.agent()), this::work);
            output = plan.note().isEmpty() ? result : result.withNote(plan.note());
        } catch (RuntimeException | Error failure) {
            output = failed(failure);
        } finally {
            done.countDown();
        }
    }

    private ToolOutput work() {
        ToolOutput result;
        try {
            result = stopNote != null
                    ? ToolOutput.of(List.of())
                    : requireNonNull(plan.action().work().call(), "The tool returned null");
        } catch (Exception | Error failure) {
            result = stopNote != null ? ToolOutput.of(List.of()) : failed(failure);
        }
        String note = stopNote;
        Thread.interrupted(); // what is left to do, such as spilling the output, must not be cut short
        result = limited(scope.compactor().admit(plan.call(scope.agent()), result));
        return note == null ? result : result.withNote(note).asError();
    }

    private ToolOutput limited(ToolOutput whole) {
        String text = whole.text();
        if (text.length() <= plan.context().resultLimit()) {
            return whole;
        }
        List<Block> content = new ArrayList<>(whole.content());
        content.removeIf(Block.Text.class::isInstance);
        content.addFirst(
                Block.text(OutputLimit.apply(text, plan.context().resultLimit(), plan.context()::newOutputFile)));
        return whole.withContent(content);
    }

    private ToolOutput failed(Throwable failure) {
        LOG.log(Level.DEBUG, () -> "Tool " + call().name() + " failed", failure);
        return ToolOutput.error(Texts.describe(failure));
    }
}

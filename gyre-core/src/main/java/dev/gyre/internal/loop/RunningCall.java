package dev.gyre.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.gyre.event.Event;
import dev.gyre.internal.output.OutputLimit;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.internal.support.Patrol;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import dev.gyre.tool.ToolOutput;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A call on a virtual thread of its own. It comes to an output whatever the tool does: throw, hang or overrun. */
final class RunningCall {
    private static final System.Logger LOG = System.getLogger(RunningCall.class.getName());

    private static final long TICKS_PER_HEARTBEAT = Duration.ofSeconds(5).dividedBy(Patrol.INTERVAL);

    /** How long an interrupted tool gets to return before it is left behind. */
    private static final long TICKS_OF_GRACE = Duration.ofMillis(800).dividedBy(Patrol.INTERVAL);

    private final Plan plan;
    private final Scope scope;
    private final long startedAt = System.nanoTime();
    private final Semaphore wakeUps = new Semaphore(0);
    private final Thread thread = Thread.ofVirtual().name("gyre-tool").unstarted(this::run);
    private volatile ToolOutput output = ToolOutput.error("The tool gave no result.");
    private volatile @Nullable String stopNote;
    private volatile boolean done;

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
    ToolOutput await() {
        Runnable tick = wakeUps::release;
        Patrol.INSTANCE.add(tick);
        try {
            for (int ticks = 1, ticksStopped = 0; !isDoneByNextTick(); ticks++) {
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
        } finally {
            Patrol.INSTANCE.remove(tick);
        }
    }

    private boolean isDoneByNextTick() throws InterruptedException {
        wakeUps.acquire();
        wakeUps.drainPermits();
        return done;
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
            done = true;
            wakeUps.release();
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
        result = limited(scope.compactor().admit(result));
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

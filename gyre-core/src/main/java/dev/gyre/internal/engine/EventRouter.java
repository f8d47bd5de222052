package dev.gyre.internal.engine;

import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.loop.Outlet;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.turn.EventChannel;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes all events of a conversation to the extensions, the host's callbacks and the turn's reader. Thread-safe. */
final class EventRouter implements Outlet {
    private static final System.Logger LOG = System.getLogger(EventRouter.class.getName());
    /** How many events are kept between turns, and how many diagnostics of one. The oldest go first. */
    private static final int KEPT = 256;

    private final Options options;
    private final Deque<Event> backlog = new ArrayDeque<>();
    private final Deque<String> diagnostics = new ArrayDeque<>();
    private volatile Consumer<Event> observer = event -> {};
    private volatile @Nullable EventChannel channel;

    EventRouter(Options options) {
        this.options = options;
    }

    void observeWith(Consumer<Event> extensions) {
        observer = extensions;
    }

    /** Sends events to a turn's reader from now on: first this one, then those that came since the last turn. */
    void attach(EventChannel reader, Event first) {
        notifyHost(first);
        reader.put(first);
        synchronized (this) {
            backlog.forEach(event -> deliver(event, reader)); // fewer than the channel holds, so it does not block
            backlog.clear();
            channel = reader;
        }
    }

    /** Returns the diagnostics since the last call. */
    synchronized List<String> takeDiagnostics() {
        List<String> taken = List.copyOf(diagnostics);
        diagnostics.clear();
        return taken;
    }

    /** Ends a turn. Its result is shown to all but the reader, who gets it once the engine is free again. */
    void detach(Result result) {
        channel = null;
        notifyHost(new Event.Status(Event.Activity.IDLE));
        notifyHost(result);
    }

    @Override
    public void emit(Event event) {
        if (!(event instanceof Event.Partial)) {
            notifyHost(event);
        }
        if (event instanceof Event.User && !options.replayUserMessages) {
            return;
        }
        EventChannel reader = channel;
        if (reader != null || (reader = channelOrKeep(event)) != null) {
            deliver(event, reader);
        }
    }

    @Override
    public boolean wantsPartials() {
        return options.partialMessages;
    }

    @Override
    public void awaitReader() {
        EventChannel reader = channel;
        if (reader != null) {
            reader.awaitReader();
        }
    }

    private synchronized @Nullable EventChannel channelOrKeep(Event event) {
        if (channel == null) {
            keep(backlog, event);
        }
        return channel;
    }

    private void deliver(Event event, EventChannel reader) {
        if (event instanceof Event.Warning warning) {
            keep(diagnostics, warning.message());
        } else if (event instanceof Event.Retry retry) {
            keep(diagnostics, "Retry " + retry.attempt() + ": " + retry.message());
        }
        reader.put(event);
    }

    private synchronized <T> void keep(Deque<T> items, T item) {
        if (items.size() == KEPT) {
            items.removeFirst();
        }
        items.add(item);
    }

    private void notifyHost(Event event) {
        try {
            observer.accept(event);
            if (event instanceof Event.Status status) {
                options.statusCallback.accept(status.activity());
            }
            if (options.debugLog != null) {
                options.debugLog.accept(Texts.brief(event.toString().replace('\n', ' '), 500));
            }
        } catch (RuntimeException failure) {
            LOG.log(Level.WARNING, "A listener failed; the turn goes on", failure);
        }
    }
}

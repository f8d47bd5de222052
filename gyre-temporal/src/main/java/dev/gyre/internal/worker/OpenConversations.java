package dev.gyre.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.gyre.Gyre;
import dev.gyre.error.GyreException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The conversations that a worker has open. One that is not used for a while, or is one too many, is closed, which loses
 * nothing but its background jobs. Thread-safe.
 */
final class OpenConversations implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(OpenConversations.class.getName());
    private static final int MAX_IDLE = 1000;
    private static final Duration IDLE_TIME = Duration.ofMinutes(10);
    private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(1);

    private final WorkerSetup setup;
    private final Gyre gyre;
    private final Map<String, OpenConversation> busy = new ConcurrentHashMap<>();
    /** The longest unused comes first. Guarded by this. */
    private final SequencedMap<String, Idle> idle = new LinkedHashMap<>();

    private final Thread sweeper =
            Thread.ofVirtual().name("gyre-idle-conversations").unstarted(this::sweepUntilClosed);
    private volatile boolean draining;

    /** {@code position} is the one that the workflow was told, so any other means that the conversation was elsewhere. */
    private record Idle(OpenConversation conversation, long position, long sinceNanos) {}

    OpenConversations(WorkerSetup setup, Gyre.Builder gyre) {
        this.setup = setup;
        this.gyre = gyre.store(new HeldStore(
                        setup.store(), id -> Optional.ofNullable(busy.get(id)).map(OpenConversation::hold)))
                .build();
        sweeper.start();
    }

    /** Gives a conversation to one step, which hands it back by {@link #keep} or {@link #drop}. None is given in a drain. */
    Optional<OpenConversation> claim(String sessionId, long position) {
        Idle last;
        OpenConversation conversation;
        synchronized (this) {
            if (draining) {
                return Optional.empty();
            } else if (busy.containsKey(sessionId)) {
                throw new GyreException("An earlier step of session " + sessionId + " is still stopping.");
            }
            last = idle.remove(sessionId);
            boolean current = last != null
                    && last.position() == position
                    && !last.conversation().hold().isLost();
            conversation = last != null && current ? last.conversation() : new OpenConversation(setup, gyre, sessionId);
            busy.put(sessionId, conversation);
        }
        if (last != null && !last.conversation().equals(conversation)) {
            last.conversation().abandon();
            close(last.conversation());
        }
        return Optional.of(conversation);
    }

    void keep(String sessionId, long position) {
        synchronized (this) {
            idle.put(sessionId, new Idle(requireNonNull(busy.remove(sessionId)), position, System.nanoTime()));
        }
        closeIdle(MAX_IDLE);
    }

    void drop(String sessionId) {
        close(requireNonNull(busy.get(sessionId)));
        busy.remove(sessionId);
    }

    boolean isDraining() {
        return draining;
    }

    /** Gives out no more conversations, lets the running steps finish for a time, and then abandons them. */
    void drain(Duration limit) throws InterruptedException {
        synchronized (this) {
            draining = true;
        }
        long deadline = System.nanoTime() + limit.toNanos();
        while (!busy.isEmpty() && System.nanoTime() - deadline < 0) {
            Thread.sleep(20);
        }
        busy.values().forEach(OpenConversation::abandon);
    }

    @Override
    public void close() {
        sweeper.interrupt();
        busy.values().forEach(OpenConversation::abandon);
        try (gyre) {
            closeIdle(0);
        }
    }

    private void sweepUntilClosed() {
        try {
            while (true) {
                Thread.sleep(SWEEP_INTERVAL);
                closeIdle(MAX_IDLE);
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void closeIdle(int kept) {
        for (OpenConversation conversation; (conversation = takeSpare(kept)) != null; ) {
            close(conversation);
        }
    }

    private synchronized @Nullable OpenConversation takeSpare(int kept) {
        boolean spare = idle.size() > kept
                || (!idle.isEmpty()
                        && System.nanoTime() - idle.firstEntry().getValue().sinceNanos() > IDLE_TIME.toNanos());
        return spare ? idle.pollFirstEntry().getValue().conversation() : null;
    }

    private static void close(OpenConversation conversation) {
        try {
            conversation.close();
        } catch (RuntimeException failure) {
            LOG.log(Level.WARNING, "Could not close a conversation", failure);
        }
    }
}

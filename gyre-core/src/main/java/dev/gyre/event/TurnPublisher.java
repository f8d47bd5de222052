package dev.gyre.event;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.Flow;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Reads a turn on a virtual thread, one event for each that the subscriber has asked for. */
final class TurnPublisher implements Flow.Publisher<Event> {
    private final Turn turn;

    TurnPublisher(Turn turn) {
        this.turn = turn;
    }

    @Override
    public void subscribe(Flow.Subscriber<? super Event> subscriber) {
        Thread.startVirtualThread(new Pump(requireNonNull(subscriber)));
    }

    private final class Pump implements Flow.Subscription, Runnable {
        private final Flow.Subscriber<? super Event> subscriber;
        private final AtomicLong demand = new AtomicLong();
        private final Semaphore changed = new Semaphore(0);
        private volatile boolean cancelled;
        private volatile @Nullable RuntimeException misuse;

        Pump(Flow.Subscriber<? super Event> subscriber) {
            this.subscriber = subscriber;
        }

        @Override
        public void request(long n) {
            if (n <= 0) {
                misuse = new IllegalArgumentException("Demand must be positive (rule 3.9): " + n);
            } else {
                demand.accumulateAndGet(n, (sum, more) -> sum + more < 0 ? Long.MAX_VALUE : sum + more);
            }
            changed.release();
        }

        @Override
        public void cancel() {
            cancelled = true;
            changed.release();
            Thread.startVirtualThread(turn::close);
        }

        @Override
        public void run() {
            subscriber.onSubscribe(this);
            Iterator<Event> events;
            try {
                events = awaitDemand() ? turn.iterator() : Collections.emptyIterator();
            } catch (RuntimeException failure) {
                subscriber.onError(failure); // the turn may be another subscriber's, so it is left open
                return;
            }
            try (turn) {
                pump(events);
            } catch (RuntimeException failure) {
                subscriber.onError(failure);
            }
        }

        private void pump(Iterator<Event> events) {
            while (awaitDemand() && events.hasNext() && !cancelled) {
                Event event = events.next();
                demand.decrementAndGet();
                subscriber.onNext(event);
                if (event instanceof Result) {
                    subscriber.onComplete();
                    return;
                }
            }
            if (!cancelled) {
                subscriber.onComplete();
            }
        }

        /** Returns false if the subscriber has cancelled. */
        private boolean awaitDemand() {
            while (!cancelled && misuse == null && demand.get() == 0) {
                changed.acquireUninterruptibly();
                changed.drainPermits();
            }
            if (misuse != null) {
                throw misuse;
            }
            return !cancelled;
        }
    }
}

package dev.gyre.internal.undo;

import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a conversation did to one path since a checkpoint, and whether anyone else had a hand in it. */
final class FileHistory {
    private final Version original;
    private final Instant firstChanged;
    /** The versions that hold nothing but the original and this conversation's work. */
    private final Set<Version> own = new HashSet<>();

    private final Set<Version> writtenByTools = new HashSet<>();
    private Version last;
    /** What the file still is if the last step was a rewind that a crash cut short. */
    private @Nullable Version rewindingFrom;

    private boolean inferred;
    private boolean interrupted;
    private @Nullable String otherSession;

    FileHistory(Step first, Change change) {
        original = change.before();
        firstChanged = first.began();
        last = original;
        own.add(original);
    }

    void add(Step step, Change change) {
        if (own.contains(change.before())) {
            own.add(change.after());
        }
        if (step.source() == Step.Source.TOOL) {
            writtenByTools.add(change.after());
        }
        inferred |= step.inferred() && !writtenByTools.contains(change.after());
        interrupted |= change.after().equals(ChangeLog.INTERRUPTED);
        last = change.after();
        rewindingFrom = step.source() == Step.Source.REWIND ? change.before() : null;
    }

    /** Notes a change by another conversation, unless its command merely saw what a file tool of this one wrote. */
    void addForeign(String sessionId, Step step, Change change) {
        if (step.ended().isAfter(firstChanged) && !(step.inferred() && writtenByTools.contains(change.after()))) {
            otherSession = sessionId;
        }
    }

    Version original() {
        return original;
    }

    Instant firstChanged() {
        return firstChanged;
    }

    boolean inferred() {
        return inferred;
    }

    /** Returns why restoring the original might cost someone else's work. */
    Optional<String> conflict(Version current) {
        if (otherSession != null) {
            return Optional.of("also changed by session " + otherSession);
        }
        if ((current.equals(last) || current.equals(rewindingFrom)) && own.contains(current) && current.isKnown()) {
            return Optional.empty();
        }
        if (interrupted) {
            return Optional.of(ChangeLog.INTERRUPTED.value());
        }

        return Optional.of(
                current.equals(last)
                        ? "changed by someone else between Gyre's changes"
                        : "changed since Gyre changed it");
    }
}

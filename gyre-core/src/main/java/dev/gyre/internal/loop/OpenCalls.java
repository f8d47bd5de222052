package dev.gyre.internal.loop;

import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.journal.OpenCall;
import dev.gyre.internal.support.Ids;
import dev.gyre.tool.ToolOutput;

/** The results of calls that will not be run, each saying truly how far its call had come. */
public final class OpenCalls {
    static final ToolOutput NOT_STARTED = ToolOutput.error("This call was not started, because the turn ended first.");

    private OpenCalls() {}

    /** Gives each call that an earlier turn left open its result, so that a new prompt can follow. */
    public static void abandon(Journal journal) {
        for (OpenCall open : journal.conversation().openCalls()) {
            journal.store(new Entry.CallEnded(Ids.next(), open.call().id(), resultOfUnrun(open), null));
        }
    }

    static ToolOutput resultOfUnrun(OpenCall open) {
        return switch (open.stage()) {
            case WAITING -> NOT_STARTED;
            case ASKED ->
                ToolOutput.error("This call was not started: the question whether to allow it was never answered.");
            case BROKEN ->
                ToolOutput.error(
                        "This call was not run: your reply was cut off, or the call's input was not valid JSON."
                                + " Make the call again and write less at once, for example a long file in several parts.");
            case STARTED ->
                ToolOutput.error(
                        "The engine stopped while this call was running, so its outcome is unknown. It was not run again."
                                + " Check what it did before you repeat it.");
        };
    }
}

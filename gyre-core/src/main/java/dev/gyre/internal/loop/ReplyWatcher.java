package dev.gyre.internal.loop;

import dev.gyre.event.Event;
import dev.gyre.internal.request.Requester;
import dev.gyre.message.Block;
import dev.gyre.model.StreamEvent;

/** Passes a reply's pieces to the reader and its calls to the batch, and takes both back if the attempt fails. */
final class ReplyWatcher implements Requester.Watcher {
    private final Outlet outlet;
    private final CallBatch batch;
    private boolean shown;

    ReplyWatcher(Outlet outlet, CallBatch batch) {
        this.outlet = outlet;
        this.batch = batch;
    }

    @Override
    public boolean wantsEvents() {
        return outlet.wantsPartials();
    }

    @Override
    public void event(StreamEvent event) {
        if (outlet.wantsPartials()) {
            shown = true;
            outlet.emit(new Event.Partial(event));
        }
    }

    @Override
    public void call(Block.ToolCall call) {
        batch.offer(call);
    }

    @Override
    public void discard(String reason) {
        batch.discard();
        if (shown) {
            shown = false;
            outlet.emit(new Event.Tombstone(reason));
        }
    }
}

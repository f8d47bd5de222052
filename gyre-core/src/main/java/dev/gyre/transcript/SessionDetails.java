package dev.gyre.transcript;

import dev.gyre.cost.Bill;
import dev.gyre.session.SessionInfo;
import dev.gyre.undo.Checkpoint;
import java.util.List;

/**
 * A stored session, read through.
 *
 * @param messages how many a resume would send to the model
 * @param damagedLines the lines of its journal that cannot be read, counted from 1
 */
public record SessionDetails(
        SessionInfo info, int messages, Bill bill, List<Checkpoint> checkpoints, List<Long> damagedLines) {
    public SessionDetails {
        checkpoints = List.copyOf(checkpoints);
        damagedLines = List.copyOf(damagedLines);
    }
}

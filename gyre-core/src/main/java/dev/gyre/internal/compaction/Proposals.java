package dev.gyre.internal.compaction;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.error.GyreException;
import dev.gyre.internal.message.Splicing;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.message.Splice;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rules that hold for what any layer proposes. */
final class Proposals {
    private Proposals() {}

    /** Returns the history after the splices, or throws a {@link GyreException} that names the rule which they break. */
    static Splicing check(List<Splice> splices, List<Message> before, ContextLayer.Stage stage) {
        Splicing result = Splicing.of(before, splices);
        List<Message> changed = before.subList(result.firstChange(), before.size());
        checkPlaces(splices, changed);
        if (stage == ContextLayer.Stage.ENTRY && result.firstChange() < Splicing.firstUnseen(before)) {
            throw new GyreException("It changes what the model has already seen.");
        }
        List<Message> after = result.messages();
        if (!unpaired(changed).equals(unpaired(after.subList(result.firstChange(), after.size())))
                && !unpaired(before).containsAll(unpaired(after))) {
            throw new GyreException("It parts a call from its result.");
        }
        if (before.getLast().role() == Role.USER
                && (after.isEmpty() || after.getLast().role() != Role.USER)) {
            throw new GyreException("It leaves the model nothing to answer.");
        }
        return result;
    }

    private static void checkPlaces(List<Splice> splices, List<Message> messages) {
        Map<String, Integer> indexes = new HashMap<>();
        for (Message message : messages) {
            indexes.put(message.id(), indexes.size());
        }
        BitSet taken = new BitSet();
        for (Splice splice : splices) {
            int first = indexes.getOrDefault(splice.firstId(), -1);
            int last = indexes.getOrDefault(splice.lastId(), -1);
            if (first < 0 || last < first || !taken.get(first, last + 1).isEmpty()) {
                throw new GyreException("Its splices overlap, or name messages that are not there.");
            }
            taken.set(first, last + 1);
        }
    }

    /** Returns the ids of the calls that have no result here, and of the results that have no call. */
    private static Set<String> unpaired(List<Message> messages) {
        Set<String> ids = new HashSet<>();
        for (Message message : messages) {
            for (Block block : message.content()) {
                if (block instanceof Block.ToolCall call) {
                    ids.add(call.id());
                } else if (block instanceof Block.ToolResult result && !ids.remove(result.callId())) {
                    ids.add(result.callId());
                }
            }
        }
        return ids;
    }
}

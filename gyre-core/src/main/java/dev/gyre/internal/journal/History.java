package dev.gyre.internal.journal;

import dev.gyre.cost.Usage;
import dev.gyre.internal.message.Tokens;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Splice;
import dev.gyre.tool.FileState;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The messages that the model still sees, with their size and the files that they show. Part of the fold. */
final class History {
    /** A file's state, and the result that showed it. */
    private record Shown(FileState state, String messageId) {}

    private List<Message> messages = new ArrayList<>();
    private final Map<Path, Shown> files = new HashMap<>();
    /** What {@link Tokens} makes of the prefix and the messages. */
    private long estimate;
    /** The API's last count, plus an estimate for what has changed since. */
    private long tokens;

    /** The part of {@link #tokens} that the API has counted. */
    private long counted;

    long tokensAtMost() {
        return counted + Tokens.atMost(tokens - counted);
    }

    List<Message> messages() {
        return messages;
    }

    long tokens() {
        return tokens;
    }

    Optional<FileState> file(Path path) {
        return Optional.ofNullable(files.get(path)).map(Shown::state);
    }

    List<FileState> files() {
        return files.values().stream().map(Shown::state).toList();
    }

    void add(Message message) {
        if (!message.content().isEmpty()) {
            messages.add(message);
            grow(Tokens.of(message));
        }
    }

    void grow(long estimatedTokens) {
        estimate += estimatedTokens;
        tokens += estimatedTokens;
    }

    void counted(Usage usage) {
        if (usage.prompt() > 0) {
            tokens = usage.prompt() + usage.output();
            counted = tokens;
        }
    }

    void show(FileState file, String messageId) {
        files.put(file.path(), new Shown(file, messageId));
    }

    void dropReasoning() {
        replaceWith(messages.stream().map(History::withoutReasoning).toList());
    }

    /** Applies the splices. One whose ends are not here, as after damage to the journal, is passed over. */
    void rewrite(List<Splice> splices) {
        Map<String, Integer> indexes = new HashMap<>();
        for (int i = 0; i < messages.size(); i++) {
            indexes.put(messages.get(i).id(), i);
        }
        Map<String, Splice> byFirst = new HashMap<>();
        splices.forEach(splice -> byFirst.put(splice.firstId(), splice));
        List<Message> rewritten = new ArrayList<>();
        Set<String> shed = new HashSet<>();
        for (int i = 0; i < messages.size(); i++) {
            Message message = messages.get(i);
            Splice splice = byFirst.get(message.id());
            int last = splice == null ? -1 : indexes.getOrDefault(splice.lastId(), -1);
            if (splice == null || last < i) {
                rewritten.add(shed.isEmpty() ? message : withoutReasoning(message));
            } else {
                messages.subList(i, last + 1).forEach(gone -> shed.add(gone.id()));
                splice.replacement().forEach(added -> rewritten.add(withoutReasoning(added)));
                i = last;
            }
        }
        files.replaceAll((path, file) ->
                shed.contains(file.messageId()) ? new Shown(file.state().outOfView(), "") : file);
        replaceWith(rewritten);
    }

    /** Scales the size by the estimates, which keeps what the API's last count has taught about this text. */
    private void replaceWith(List<Message> rewritten) {
        long before = estimate;
        estimate += Tokens.of(rewritten) - Tokens.of(messages);
        tokens = before <= 0 ? estimate : Math.round((double) tokens * estimate / before);
        counted = Math.min(counted, tokens * 3 / 4);
        messages = new ArrayList<>(rewritten);
        messages.removeIf(message -> message.content().isEmpty());
    }

    private static Message withoutReasoning(Message message) {
        List<Block> rest =
                message.content().stream().filter(block -> !block.isReasoning()).toList();
        return rest.size() == message.content().size() ? message : message.withContent(rest);
    }
}

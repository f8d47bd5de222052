package dev.gyre.internal.journal;

import dev.gyre.cost.Usage;
import dev.gyre.internal.message.Splicing;
import dev.gyre.internal.message.Tokens;
import dev.gyre.message.Message;
import dev.gyre.message.Splice;
import dev.gyre.tool.FileState;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

    List<Message> messages() {
        return messages;
    }

    long tokens() {
        return tokens;
    }

    long tokensAtMost() {
        return counted + Tokens.atMost(tokens - counted);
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
        long before = Tokens.of(messages);
        messages.replaceAll(Splicing::withoutReasoning);
        messages.removeIf(message -> message.content().isEmpty());
        rescale(Tokens.of(messages) - before);
    }

    void rewrite(List<Splice> splices) {
        Splicing splicing = Splicing.of(messages, splices);
        if (splicing.firstChange() >= Splicing.firstUnseen(messages)) {
            grow(splicing.growth());
        } else {
            rescale(splicing.growth());
        }
        messages = new ArrayList<>(splicing.messages());
        for (Map.Entry<Path, Shown> file : files.entrySet()) {
            if (splicing.shed().contains(file.getValue().messageId())) {
                file.setValue(new Shown(file.getValue().state().outOfView(), ""));
            }
        }
    }

    /**
     * Scales the size as the estimate changes, which keeps what the API's last count has taught about this text. What
     * remains may be denser than what went, so a quarter of it no longer passes for counted.
     */
    private void rescale(long growth) {
        long before = estimate;
        estimate += growth;
        tokens = before <= 0 ? estimate : Math.round((double) tokens * estimate / before);
        counted = Math.min(counted, tokens * 3 / 4);
    }
}

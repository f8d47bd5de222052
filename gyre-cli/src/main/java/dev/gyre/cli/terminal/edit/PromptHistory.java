package dev.gyre.cli.terminal.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.node.StringNode;

/**
 * The prompts of a project, oldest first, in a private file of one JSON string a line. It is read when it is first
 * needed. Failing to use the file costs only the history, so that is logged and nothing more.
 */
public final class PromptHistory {
    private static final System.Logger LOG = System.getLogger(PromptHistory.class.getName());
    private static final int MAX_PROMPTS = 1000;

    /** A longer prompt is a paste, and would slow down the first prompt of every later run. */
    private static final int MAX_STORED_LENGTH = 50_000;

    private final Path file;
    private final boolean stores;
    private final List<String> prompts = new ArrayList<>();
    private boolean loaded;

    /** Unless it {@code stores}, new prompts last only as long as this object. */
    public PromptHistory(Path gyreHome, Path project, boolean stores) {
        this.file = gyreHome.resolve("history")
                .resolve(UUID.nameUUIDFromBytes(project.toString().getBytes(UTF_8)) + ".jsonl");
        this.stores = stores;
    }

    List<String> prompts() {
        if (!loaded) {
            loaded = true;
            load();
        }
        return prompts;
    }

    void add(String prompt) {
        if (!prompts().isEmpty() && prompts.getLast().equals(prompt)) {
            return;
        }
        prompts.add(prompt);
        if (stores && prompt.length() <= MAX_STORED_LENGTH) {
            store(prompt);
        }
    }

    private void load() {
        try {
            List<String> lines = Files.exists(file)
                    ? Texts.ofFile(Files.readAllBytes(file)).lines().toList()
                    : List.of();
            List<String> kept = Lines.last(MAX_PROMPTS, lines);
            if (stores && lines.size() > 2 * MAX_PROMPTS) {
                Files.write(file, kept);
            }
            kept.forEach(this::read);
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "Cannot read the history", e);
        }
    }

    private void read(String line) {
        try {
            Json.parse(line).stringValueOpt().ifPresent(prompts::add);
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.DEBUG, "A damaged line of the history is skipped", e);
        }
    }

    private void store(String prompt) {
        try {
            if (!Files.exists(file)) {
                PrivateFiles.createFolders(file.resolveSibling(""));
                PrivateFiles.createFile(file);
            }
            Files.writeString(
                    file, Json.write(StringNode.valueOf(Texts.wellFormed(prompt))) + "\n", StandardOpenOption.APPEND);
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "Cannot add to the history", e);
        }
    }
}

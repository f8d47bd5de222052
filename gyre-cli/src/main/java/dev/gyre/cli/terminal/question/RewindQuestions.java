package dev.gyre.cli.terminal.question;

import dev.gyre.QueryEngine;
import dev.gyre.cli.terminal.dialog.Choice;
import dev.gyre.cli.terminal.dialog.Option;
import dev.gyre.cli.terminal.dialog.Picker;
import dev.gyre.cli.terminal.text.Words;
import dev.gyre.cli.terminal.ui.Ui;
import dev.gyre.cli.terminal.view.Notices;
import dev.gyre.internal.support.Texts;
import dev.gyre.undo.Checkpoint;
import dev.gyre.undo.FileRewind;
import dev.gyre.undo.Rewind;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Leads the user through a rewind: which message, what that would do to the files, and how much to take back. */
public record RewindQuestions(Ui ui, QueryEngine engine, Path project) {
    /**
     * A rewind that was made.
     *
     * @param prompt the message that was taken back, to be edited, or empty
     */
    public record Outcome(String summary, String prompt) {}

    /** Returns nothing if the user cancels. */
    public Optional<Outcome> ask() throws InterruptedException {
        List<Picker.Item<Checkpoint>> items = engine.checkpoints().reversed().stream()
                .filter(point -> !point.undone())
                .map(point -> new Picker.Item<>(point, point.prompt(), Words.age(point.time(), Instant.now())))
                .toList();
        if (items.isEmpty()) {
            return Optional.of(new Outcome("There is nothing to rewind yet.", ""));
        }
        Optional<Checkpoint> picked = ui.offer(new Picker<>("Go back to before which message?", items));
        return picked.isEmpty()
                ? Optional.empty()
                : ui.offer(scopeQuestion(picked.get())).map(this::rewind);
    }

    private Choice<Optional<Rewind>> scopeQuestion(Checkpoint point) {
        Rewind both = Rewind.to(point.messageId());
        FileRewind preview = engine.rewind(both.preview());
        List<Option<Optional<Rewind>>> options = new ArrayList<>(List.of(
                Option.of("y", "The files and the conversation", Optional.of(both)),
                Option.of("c", "Only the conversation", Optional.of(both.conversationOnly())),
                Option.of("f", "Only the files", Optional.of(both.filesOnly()))));
        if (!preview.conflicts().isEmpty() || !preview.missing().isEmpty()) {
            options.add(
                    Option.of("o", "Both, overwriting conflicts and skipping lost copies", Optional.of(both.forced())));
        }
        options.add(Option.of("n", "Nothing", Optional.empty()));
        return new Choice<>("Take back what?", options, Optional.empty())
                .about(Card.of("Before: " + point.prompt(), describe(preview)));
    }

    private String describe(FileRewind preview) {
        List<String> lines = new ArrayList<>();
        preview.restored()
                .forEach(change ->
                        lines.add(name(change.path()) + "  +" + change.insertions() + " -" + change.deletions()));
        preview.conflicts()
                .forEach(conflict ->
                        lines.add(name(conflict.path()) + " is a conflict, and is kept: " + conflict.reason()));
        preview.missing().forEach(path -> lines.add(name(path) + " has lost its saved copy"));
        preview.notCovered()
                .forEach(omission -> lines.add(name(omission.path()) + " is not covered: " + omission.reason()));
        return lines.isEmpty() ? "No file would change." : String.join("\n", lines);
    }

    private Outcome rewind(Rewind request) {
        boolean keepsConversation = request.scope() == Rewind.Scope.FILES;
        String prompt = engine.messages().stream()
                .filter(message -> !keepsConversation && message.id().equals(request.messageId()))
                .map(Notices::typedText)
                .findFirst()
                .orElse("");
        String files = Words.count(engine.rewind(request).restored().size(), "file");
        return new Outcome("Took back " + (keepsConversation ? files : "the conversation and " + files) + ".", prompt);
    }

    private String name(Path path) {
        return Texts.relative(path.toString(), project);
    }
}

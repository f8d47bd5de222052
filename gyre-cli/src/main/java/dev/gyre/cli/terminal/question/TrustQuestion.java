package dev.gyre.cli.terminal.question;

import dev.gyre.cli.terminal.dialog.Choice;
import dev.gyre.cli.terminal.dialog.Option;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cli.terminal.ui.Ui;
import dev.gyre.internal.settings.ProjectTrust;
import dev.gyre.permission.Trust;
import dev.gyre.workspace.Workspace;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** Asks whether a project's own files may run programs and widen permissions, if they would. A yes is remembered. */
public final class TrustQuestion {
    private TrustQuestion() {}

    /** Returns how far to trust the project, or nothing if the user would rather leave. */
    public static Optional<Trust> ask(Ui ui, Workspace workspace) throws InterruptedException {
        List<String> wanted = ProjectTrust.isRemembered(workspace) ? List.of() : ProjectTrust.wanted(workspace);
        if (wanted.isEmpty()) {
            return Optional.of(Trust.REMEMBERED);
        }
        List<Option<Optional<Trust>>> options = List.of(
                Option.of("n", "No, go on without them", Optional.of(Trust.UNTRUSTED)),
                Option.of("y", "Yes, and remember it", Optional.of(Trust.TRUSTED)));
        IntFunction<List<Line>> list = width -> wanted.stream()
                .flatMap(item -> Lines.marked(Line.of("• "), item, Theme.PLAIN, width).stream())
                .toList();
        Optional<Trust> answer =
                ui.ask(new Choice<>("Do you trust " + workspace.folder() + "?", options, Optional.empty())
                        .about(Card.of("This project has settings that can run programs or widen permissions", list)));
        if (answer.equals(Optional.of(Trust.TRUSTED))) {
            ProjectTrust.remember(workspace);
        }
        return answer;
    }
}

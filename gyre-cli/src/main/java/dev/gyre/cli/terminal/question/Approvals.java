package dev.gyre.cli.terminal.question;

import dev.gyre.cli.terminal.dialog.Choice;
import dev.gyre.cli.terminal.dialog.Option;
import dev.gyre.cli.terminal.markdown.MarkdownView;
import dev.gyre.cli.terminal.ui.Ui;
import dev.gyre.message.Block;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionCallback;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionRequest;
import dev.gyre.permission.PermissionUpdate;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;

/** Answers the engine's permission requests by asking the user. Requests that come together are asked in turn. */
public final class Approvals implements PermissionCallback {
    static final Decision INTERRUPT = new Decision.Deny("The user interrupted the turn.", true);

    private final Ui ui;
    private final Path project;
    private final PermissionUpdate.Destination rulesGoTo;
    private final BiConsumer<Block.ToolCall, Decision> onAnswer;
    private final Runnable interruptTurn;

    /** {@code onAnswer} runs on the UI thread. */
    public Approvals(
            Ui ui,
            Path project,
            PermissionUpdate.Destination rulesGoTo,
            BiConsumer<Block.ToolCall, Decision> onAnswer,
            Runnable interruptTurn) {
        this.ui = ui;
        this.project = project;
        this.rulesGoTo = rulesGoTo;
        this.onAnswer = onAnswer;
        this.interruptTurn = interruptTurn;
    }

    @Override
    public Decision decide(PermissionRequest request) throws InterruptedException {
        Block.ToolCall call = request.call();

        Decision decision = switch (call.name()) {
            case "AskUserQuestion" -> ModelQuestions.ask(ui, call.input());
            case "ExitPlanMode" -> ui.ask(planQuestion(call.input().path("plan").asString("")));
            default -> ui.ask(new PermissionQuestion(request, project, rulesGoTo).toChoice());
        };
        ui.post(() -> onAnswer.accept(call, decision));
        if (decision.equals(INTERRUPT)) {
            interruptTurn.run(); // the decision alone would stop only a subagent that asked
        }
        return decision;
    }

    private static Choice<Decision> planQuestion(String plan) {
        PermissionUpdate acceptEdits =
                new PermissionUpdate.Mode(PermissionMode.ACCEPT_EDITS, PermissionUpdate.Destination.SESSION);
        List<Option<Decision>> options = List.of(
                Option.of("y", "Yes", Decision.allow()),
                Option.of(
                        "a",
                        "Yes, and accept its edits without asking",
                        Decision.allow().withUpdates(List.of(acceptEdits))),
                Option.of("n", "No, keep planning", Decision.deny("The user did not approve the plan.")),
                Option.withText(
                        "t",
                        "No, and say what to change",
                        words -> Decision.deny("The user wants the plan changed: " + words)));
        return new Choice<>("Carry out this plan?", options, INTERRUPT)
                .about(Card.of("Plan", width -> MarkdownView.render(plan, width)));
    }
}

package dev.gyre.cli.terminal.question;

import dev.gyre.cli.terminal.dialog.Choice;
import dev.gyre.cli.terminal.dialog.Option;
import dev.gyre.cli.terminal.ui.Ui;
import dev.gyre.permission.Decision;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts the questions of an {@code AskUserQuestion} call, and hands the answers back in its input. */
final class ModelQuestions {
    private static final String DISMISSED = "";

    private ModelQuestions() {}

    static Decision ask(Ui ui, ObjectNode input) throws InterruptedException {
        ObjectNode answered = input.deepCopy();
        ObjectNode answers = answered.putObject("answers");
        for (JsonNode question : input.path("questions")) {
            String answer = ui.ask(toChoice(question));
            if (answer.equals(DISMISSED)) {
                return Approvals.INTERRUPT;
            }
            answers.put(question.path("question").asString(""), answer);
        }
        return Decision.allow().withInput(answered);
    }

    private static Choice<String> toChoice(JsonNode question) {
        List<Option<String>> options = new ArrayList<>();
        for (JsonNode option : question.path("options")) {
            String label = option.path("label").asString("");
            options.add(Option.of(Integer.toString(options.size() + 1), label, label)
                    .explained(option.path("description").asString("")));
        }
        options.add(Option.withText("t", "Something else", words -> words));
        boolean several = question.path("multiSelect").asBoolean(false);
        Choice<String> choice = new Choice<>(several ? "Choose any" : "Choose one", options, DISMISSED)
                .about(Card.of(
                        question.path("header").asString("Question"),
                        question.path("question").asString("")));
        return several ? choice.several(labels -> String.join(", ", labels)) : choice;
    }
}

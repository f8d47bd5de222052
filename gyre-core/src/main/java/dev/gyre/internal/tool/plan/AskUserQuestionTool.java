package dev.gyre.internal.tool.plan;

import dev.gyre.internal.support.Json;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import java.util.List;
import java.util.StringJoiner;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts questions to the user. The host answers by allowing the call with {@code answers} added to its input. */
final class AskUserQuestionTool implements Tool {
    private static final int MAX_QUESTIONS = 4;
    private static final int MAX_OPTIONS = 4;
    private static final ToolSpec SPEC = ToolSpec.of(
            "AskUserQuestion",
            "Asks the user to choose, when the decision is theirs and blocks you. They may also answer in their own words.",
            """
            {"type":"object","properties":{"questions":{"type":"array","minItems":1,"maxItems":4,"items":{
            "type":"object","properties":{"question":{"type":"string"},
            "header":{"type":"string","description":"Up to 12 characters"},
            "options":{"type":"array","minItems":2,"maxItems":4,"items":{"type":"object","properties":{
            "label":{"type":"string"},"description":{"type":"string"}},"required":["label","description"]}},
            "multiSelect":{"type":"boolean"}},"required":["question","header","options","multiSelect"]}}},
            "required":["questions"]}""");

    @Override
    public ToolSpec spec() {
        return SPEC;
    }

    @Override
    public Action prepare(ObjectNode json, ToolContext context) {
        List<Input> questions = new Input(json).list("questions");
        List<String> texts = distinct(questions, "question", 1, MAX_QUESTIONS, "questions");
        questions.forEach(question -> distinct(question.list("options"), "label", 2, MAX_OPTIONS, "options"));
        return new Action(Access.INTERACTION, () -> answers(texts, json));
    }

    /** Answers are keyed by question and name labels, so neither may repeat. */
    private static List<String> distinct(List<Input> items, String key, int least, int most, String field) {
        List<String> keys =
                items.stream().map(item -> item.text(key)).distinct().toList();
        if (keys.size() != items.size() || keys.size() < least || keys.size() > most) {
            throw Input.invalid(
                    field, "must hold " + least + " to " + most + " items, each with its own `" + key + "`");
        }
        return keys;
    }

    private static ToolOutput answers(List<String> questions, ObjectNode input) {
        StringJoiner text = new StringJoiner("\n");
        for (String question : questions) {
            JsonNode answer = input.path("answers").path(question);
            String given =
                    answer.isArray() ? String.join(", ", Json.list(answer, JsonNode::asString)) : answer.asString("");
            String notes = Json.text(input.path("annotations").path(question), "notes");
            text.add("Q: " + question).add(given.isBlank() ? "The user gave no answer." : "A: " + given);
            if (notes != null) {
                text.add("Notes: " + notes);
            }
        }
        return ToolOutput.of(text.toString()).withDetails(input);
    }
}

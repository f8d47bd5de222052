package dev.gyre.cli.acp;

import static java.util.stream.Collectors.joining;

import dev.gyre.internal.support.Json;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionCallback;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionRequest;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.tool.Access;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts permission questions, plans and the model's own questions to the editor's user. Only a known option allows. */
record EditorPermissions(SessionLink link, ToolCalls calls) implements PermissionCallback {
    private static final Decision CANCELLED = new Decision.Deny("The user cancelled the turn.", true);

    /** A button, and what it comes to. */
    private record Choice<T>(String kind, String name, T meaning) {}

    @Override
    public Decision decide(PermissionRequest request) throws InterruptedException {
        calls.announce(request.call());
        ObjectNode call = ToolCalls.describe(request.call());
        return switch (request.call().name()) {
            case "AskUserQuestion" -> answer(request.call().input(), call);
            case "ExitPlanMode" ->
                ask(showing(call, request.call().input().path("plan").asString("")), planChoices())
                        .orElse(CANCELLED);
            default ->
                ask(withPreview(call, request), callChoices(request.suggestions()))
                        .orElse(CANCELLED);
        };
    }

    private static List<Choice<Decision>> planChoices() {
        PermissionUpdate acceptEdits =
                new PermissionUpdate.Mode(PermissionMode.ACCEPT_EDITS, PermissionUpdate.Destination.SESSION);
        return List.of(
                new Choice<>("allow_once", "Go ahead", Decision.allow()),
                new Choice<>(
                        "allow_always",
                        "Go ahead, and accept edits",
                        Decision.allow().withUpdates(List.of(acceptEdits))),
                new Choice<>("reject_once", "Keep planning", Decision.deny("The user has not approved the plan.")));
    }

    private static List<Choice<Decision>> callChoices(List<PermissionUpdate> suggestions) {
        List<Choice<Decision>> choices = new ArrayList<>();
        choices.add(new Choice<>("allow_once", "Allow", Decision.allow()));
        if (!suggestions.isEmpty()) {
            String scope = suggestions.stream().map(EditorPermissions::describe).collect(joining(", "));
            choices.add(new Choice<>(
                    "allow_always", "Always allow " + scope, Decision.allow().withUpdates(suggestions)));
        }
        choices.add(new Choice<>("reject_once", "Reject", Decision.deny("The user rejected this call.")));
        return choices;
    }

    private static String describe(PermissionUpdate update) {
        return switch (update) {
            case PermissionUpdate.Rules rules -> String.join(", ", rules.rules());
            case PermissionUpdate.Directories folders ->
                folders.directories().stream().map(Path::toString).collect(joining(", "));
            case PermissionUpdate.Mode mode -> "what the mode " + mode.mode().id() + " allows";
        };
    }

    /** The protocol has only buttons, so each question takes one of its options. */
    private Decision answer(ObjectNode input, ObjectNode call) throws InterruptedException {
        ObjectNode answered = input.deepCopy();
        ObjectNode answers = answered.putObject("answers");
        for (JsonNode question : input.path("questions")) {
            String text = question.path("question").asString();
            List<Choice<String>> choices = new ArrayList<>();
            for (JsonNode option : question.path("options")) {
                String label = option.path("label").asString();
                choices.add(new Choice<>(
                        "allow_once", label + ": " + option.path("description").asString(""), label));
            }
            choices.add(new Choice<>("reject_once", "Skip", ""));
            Optional<String> chosen = ask(call.put("title", text), choices);
            if (chosen.isEmpty()) {
                return CANCELLED;
            }
            answers.put(text, chosen.get());
        }
        return Decision.allow().withInput(answered);
    }

    /** A title is one line, so a command is also shown whole. */
    private static ObjectNode withPreview(ObjectNode call, PermissionRequest request) {
        return switch (request.access()) {
            case Access.Write write
            when !request.preview().isEmpty() ->
                call.set("content", Contents.diffs(write.path().toString(), request.preview()));
            case Access.Command shell ->
                showing(call, request.reason() + "\n\n" + shell.command().indent(4));
            default -> showing(call, request.reason());
        };
    }

    private static ObjectNode showing(ObjectNode call, String text) {
        return call.set("content", Json.array().add(Contents.ofCall(SessionLink.text(text))));
    }

    private <T> Optional<T> ask(ObjectNode call, List<Choice<T>> choices) throws InterruptedException {
        Map<String, T> meanings = new HashMap<>();
        ArrayNode options = Json.array();
        for (Choice<T> choice : choices) {
            String id = String.valueOf(options.size());
            meanings.put(id, choice.meaning());
            options.addObject().put("optionId", id).put("kind", choice.kind()).put("name", choice.name());
        }
        return link.choose(call, options).flatMap(id -> Optional.ofNullable(meanings.get(id)));
    }
}

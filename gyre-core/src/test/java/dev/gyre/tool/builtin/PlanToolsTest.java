package dev.gyre.tool.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.QueryEngine;
import dev.gyre.internal.support.Json;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionMode;
import dev.gyre.testing.Project;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

class PlanToolsTest {
    private static final Map<String, Object> QUESTION = Map.of(
            "question",
            "Which store?",
            "header",
            "Store",
            "multiSelect",
            false,
            "options",
            List.of(
                    Map.of("label", "Files", "description", "Simple"),
                    Map.of("label", "SQL", "description", "Shared")));

    @RegisterExtension
    @Order(1)
    final Project project = new Project();

    @RegisterExtension
    @Order(2)
    final Calls calls = new Calls(project);

    @Test
    void theTaskListGoesToFrontEnds() {
        calls.open(project.engine().builtInTools("TodoWrite"));
        calls.ok("TodoWrite", "todos", List.of(Map.of("content", "Test", "status", "pending")));
        assertThat(calls.details()).isEqualTo(Json.parse("""
                {"todos":[{"content":"Test","status":"pending","activeForm":"Test"}]}"""));
        assertThat(calls.refused("TodoWrite", "todos", List.of(Map.of("content", "Test", "status", "soon"))))
                .contains("in_progress");
    }

    @Test
    void theHostAnswersAQuestionByRewritingTheInput() {
        calls.open(project.engine().allow("AskUserQuestion").permissionCallback(request -> {
            ObjectNode input = request.call().input().deepCopy();
            input.putObject("answers").put("Which store?", "SQL");
            return new Decision.Allow(input, List.of());
        }));
        assertThat(calls.ok("AskUserQuestion", "questions", List.of(QUESTION))).isEqualTo("Q: Which store?\nA: SQL");
        assertThat(calls.refused("AskUserQuestion", "questions", List.of(QUESTION, QUESTION)))
                .contains("its own `question`");
    }

    @Test
    void theModelCannotAnswerForTheUser() {
        calls.open(project.engine().permissionCallback(request -> Decision.allow()));
        assertThat(calls.refused(
                        "AskUserQuestion", "questions", List.of(QUESTION), "answers", Map.of("Which store?", "SQL")))
                .contains("answers");
    }

    @Test
    void consentAloneIsNoAnswer() {
        calls.open(project.engine().permissionCallback(request -> Decision.allow()));
        assertThat(calls.ok("AskUserQuestion", "questions", List.of(QUESTION))).contains("no answer");
    }

    @Test
    void onlyApprovalEndsPlanMode() {
        QueryEngine engine = calls.open(project.engine()
                .permissionMode(PermissionMode.PLAN)
                .permissionCallback(request ->
                        request.call().input().path("plan").asString().equals("Good")
                                ? Decision.allow()
                                : Decision.deny("Think again")));

        assertThat(calls.refused("ExitPlanMode", "plan", "Bad")).contains("Think again");
        assertThat(engine.permissionMode()).isEqualTo(PermissionMode.PLAN);
        assertThat(calls.ok("ExitPlanMode", "plan", "Good")).contains("approved");
        assertThat(engine.permissionMode()).isNotEqualTo(PermissionMode.PLAN);
    }
}

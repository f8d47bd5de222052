package dev.gyre.cli.terminal.view;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Shows the model's task list. */
final class TodoView {
    private TodoView() {}

    static List<Line> render(JsonNode todos, int width) {
        return todos.valueStream().flatMap(todo -> item(todo, width).stream()).toList();
    }

    /** Returns what the model says that it is doing. */
    static Optional<String> current(JsonNode todos) {
        return todos.valueStream()
                .filter(todo -> todo.path("status").asString("").equals("in_progress"))
                .map(todo -> todo.path("activeForm").asString(""))
                .findFirst();
    }

    private static List<Line> item(JsonNode todo, int width) {
        String content = todo.path("content").asString("");
        return switch (todo.path("status").asString("")) {
            case "completed" -> Lines.marked(Line.of("✓ ", Theme.GOOD), content, Theme.DIM, width);
            case "in_progress" -> Lines.marked(Line.of("▸ ", Theme.ACCENT), content, Theme.STRONG, width);
            default -> Lines.marked(Line.of("○ ", Theme.DIM), content, Theme.PLAIN, width);
        };
    }
}

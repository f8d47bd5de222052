package dev.gyre.tool.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.ToolResult;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/** One conversation in which the scripted model makes the calls that a test names. Register it after its project. */
final class Calls implements AfterEachCallback {
    private final Project project;
    private QueryEngine engine;
    private List<Event> events = List.of();

    Calls(Project project) {
        this.project = project;
    }

    /** Opens the conversation with other options than the default, which allows edits and fetches. */
    QueryEngine open(EngineBuilder builder) {
        engine = builder.open();
        return engine;
    }

    void play(Answer... answers) {
        if (engine == null) {
            open(project.engine().allow("Edit", "Write", "WebFetch"));
        }
        project.model().reply(answers).reply(Answer.text("Done."));
        events = Project.events(engine.submitMessage("Go on."));
    }

    ToolResult call(String tool, Object... input) {
        Answer call = Answer.call(tool, input);
        play(call);
        return project.resultOf(call);
    }

    /** Returns the text of a call that must succeed. */
    String ok(String tool, Object... input) {
        ToolResult result = call(tool, input);
        assertThat(result.isError()).as(result.text()).isFalse();
        return result.text();
    }

    /** Returns the text of a call that must fail. */
    String refused(String tool, Object... input) {
        ToolResult result = call(tool, input);
        assertThat(result.isError()).as(result.text()).isTrue();
        return result.text();
    }

    String read(String file) {
        return ok("Read", "file_path", file);
    }

    /** Returns what front ends got for the latest call. */
    JsonNode details() {
        return Project.only(Event.ToolResult.class, events).getLast().details();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (engine != null) {
            engine.close();
        }
    }
}

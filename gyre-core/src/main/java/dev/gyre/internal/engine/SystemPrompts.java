package dev.gyre.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.internal.prompt.ProjectContext;
import dev.gyre.internal.prompt.SystemPrompt;
import dev.gyre.internal.request.Halt;
import dev.gyre.internal.support.Texts;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Makes the main agent's system prompt. The slow part, git and instruction files, is gathered ahead on a thread. */
final class SystemPrompts {
    private final Session session;
    private final FutureTask<ProjectContext> project;

    SystemPrompts(Session session) {
        this.session = session;
        this.project = new FutureTask<>(() -> ProjectContext.gather(session.workspace(), contextOptions()));
    }

    ProjectContext.Options contextOptions() {
        Options options = session.options();
        return new ProjectContext.Options(
                options.gitContext,
                options.instructions,
                options.settingSources,
                session.settings().projectTrusted(),
                session.engineSettings().instructionExcludes(),
                path -> session.permissions().readable().test(path));
    }

    void gatherAhead() {
        Thread.startVirtualThread(project);
    }

    List<String> authored() {
        Options options = session.options();
        String standard =
                session.subagents().mainAgent().map(AgentDefinition::prompt).orElseGet(SystemPrompt::coding);
        return List.of(
                requireNonNullElse(options.systemPrompt, standard), requireNonNullElse(options.appendSystemPrompt, ""));
    }

    /** Returns the extensions' instructions and the project's context. */
    String gathered() {
        project().warnings().forEach(warning -> session.events().emit(new Event.Warning("instructions", warning)));
        return (session.extensions().instructions().orElse("") + "\n\n" + projectContext()).strip();
    }

    String projectContext() {
        return (project().environment() + "\n\n" + project().instructions()).strip();
    }

    private ProjectContext project() {
        project.run(); // does nothing if it has been started
        try {
            return project.get();
        } catch (InterruptedException e) {
            throw Halt.interrupted();
        } catch (ExecutionException e) {
            throw new GyreException("The project's context could not be gathered: " + Texts.describe(e), e);
        }
    }
}

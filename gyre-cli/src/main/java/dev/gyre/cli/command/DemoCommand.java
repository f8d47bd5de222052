package dev.gyre.cli.command;

import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.cli.io.Invocation;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.message.Block;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Request;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Shows the engine at work without a key. */
@Command(name = "demo", description = "Watch Gyre repair a sample project, with a scripted model. Needs no key.")
public final class DemoCommand implements Callable<Integer> {
    private final Invocation invocation;

    @Option(names = "--train", hidden = true, description = "Do typical work in silence, for the JVM's start-up cache.")
    boolean train;

    public DemoCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (DemoProject project = DemoProject.create()) {
            return train ? new Training(project, invocation).run() : show(project);
        }
    }

    private int show(DemoProject project) {
        invocation.out().printf("""
                The model in this demo is scripted: no key is used and no model is called.
                The engine and the tools are real. They work in %s, which is removed afterwards.

                > %s
                """, project.folder(), DemoProject.PROMPT);
        project.model()
                .reply(project.repair())
                .replyWith(request -> Answer.text(
                        testPassed(request)
                                ? "The test passes: total.sh now adds up all the lines of an order."
                                : "The test still fails."));
        try (Gyre gyre = Gyre.builder()
                        .environment(project.environment(invocation))
                        .build();
                QueryEngine engine = gyre.engine(project.folder())
                        .allow("Edit", "Bash(" + DemoProject.TEST_COMMAND + ")")
                        .open()) {
            for (Event event : engine.submitMessage(DemoProject.PROMPT)) {
                print(event);
            }
        }
        if (project.model().requestCount() == 0 || !testPassed(project.model().lastRequest())) {
            return Invocation.FAILURE;
        }
        invocation.out().print("""

                To try a real model on your own project, set ANTHROPIC_API_KEY and run:
                  gyre -p "fix the failing test" --allowedTools "Edit,Bash(mvn *)"
                """);
        return Invocation.SUCCESS;
    }

    private static boolean testPassed(Request request) {
        return !request.results().isEmpty()
                && !request.results().lastEntry().getValue().isError();
    }

    private void print(Event event) {
        PrintStream out = invocation.out();
        switch (event) {
            case Event.Assistant reply
            when !reply.message().text().isEmpty() ->
                out.println("\n" + reply.message().text());
            case Event.ToolResult result ->
                result.message()
                        .blocks(Block.ToolResult.class)
                        .forEach(block -> out.print(block.text().indent(4)));
            case Event.ToolSummary batch -> out.println("  (" + batch.summary() + ")");
            case Result result -> result.errors().forEach(invocation::warn);
            default -> {}
        }
        out.flush();
    }
}

package dev.gyre.internal.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.error.GyreException;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.hook.Hook;
import dev.gyre.hook.HookInput;
import dev.gyre.internal.process.ChildEnvironment;
import dev.gyre.internal.process.Completion;
import dev.gyre.internal.process.Launch;
import dev.gyre.internal.process.Processes;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Runs hooks side by side, each within its time limit, and owns their processes. Thread-safe. */
final class Runner implements AutoCloseable {
    private static final int MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
    private static final Duration EXPORTS_LIMIT = Duration.ofSeconds(30);
    private static final String PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR";
    private static final String PRINT_EXPORTS = """
            . "$CLAUDE_ENV_FILE" >&2
            for name in $(compgen -e); do printf '%s=%s\\0' "$name" "${!name}"; done""";

    private final Processes processes = new Processes();
    private final ExtensionContext context;

    Runner(ExtensionContext context) {
        this.context = context;
    }

    /** Returns the answers in the order of the handlers. An interrupt cancels those that still run. */
    List<Answer> run(List<Handler> handlers, ObjectNode input, Map<String, String> variables)
            throws InterruptedException {
        long start = System.nanoTime();
        List<FutureTask<Answer>> tasks = new ArrayList<>();
        try {
            for (Handler handler : handlers) {
                ObjectNode copy = input.deepCopy();
                tasks.add(new FutureTask<>(() -> run(handler, copy, variables)));
                Thread.ofVirtual().name("gyre-hook").start(tasks.getLast());
            }
            // The shortest limit first, so that no hook outlives its own while another is waited for.
            Answer[] answers = new Answer[handlers.size()];
            List<Integer> byLimit = IntStream.range(0, answers.length)
                    .boxed()
                    .sorted(Comparator.comparing(index -> handlers.get(index).timeout()))
                    .toList();
            for (int index : byLimit) {
                answers[index] = await(handlers.get(index), tasks.get(index), start);
            }
            return List.of(answers);
        } finally {
            tasks.forEach(task -> task.cancel(true));
        }
    }

    /** Returns the variables that a file of shell commands sets or changes. */
    Map<String, String> exports(Map<String, String> variables) throws InterruptedException {
        Launch launch = launch(new Handler.Command(PRINT_EXPORTS, null), variables);
        Completion done = processes.run(launch, new byte[0], EXPORTS_LIMIT, MAX_OUTPUT_BYTES);
        if (!done.succeeded()) {
            throw new GyreException("The file that CLAUDE_ENV_FILE names could not be run: " + done.stderr());
        }
        Map<String, String> exports = new HashMap<>();
        for (String entry : done.stdout().split("\0", -1)) {
            String[] pair = entry.split("=", 2);
            if (pair.length == 2 && !pair[1].equals(launch.environment().get(pair[0]))) {
                exports.put(pair[0], pair[1]);
            }
        }
        exports.keySet().removeAll(Set.of("PWD", "OLDPWD", "SHLVL", "_"));
        return exports;
    }

    @Override
    public void close() {
        processes.close();
    }

    private static Answer await(Handler handler, FutureTask<Answer> task, long start) throws InterruptedException {
        try {
            long left = TimeUnit.NANOSECONDS.convert(handler.timeout()) - (System.nanoTime() - start);
            return task.get(left, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            task.cancel(true);
            return Answer.timedOut(handler);
        } catch (ExecutionException e) {
            return Answer.broken(handler, "failed: " + Texts.describe(e));
        }
    }

    private Answer run(Handler handler, ObjectNode input, Map<String, String> variables) throws Exception {
        return switch (handler.body()) {
            case Handler.Callback(Hook.Callback callback) ->
                Answer.of(
                        handler,
                        callback.call(new HookInput(handler.event(), input)).json());
            case Handler.Command command -> {
                byte[] line = (Json.write(input) + "\n").getBytes(UTF_8);
                yield Answer.of(
                        handler, processes.run(launch(command, variables), line, handler.timeout(), MAX_OUTPUT_BYTES));
            }
            case Handler.Unsupported(String type) ->
                Answer.broken(handler, "has the type '" + type + "', but Gyre runs only the type 'command'");
        };
    }

    private Launch launch(Handler.Command command, Map<String, String> variables) {
        Path project = context.workspace().folder();
        Map<String, String> environment = ChildEnvironment.of(context.workspace());
        environment.put(PROJECT_VARIABLE, project.toString());
        environment.putAll(variables);
        List<String> arguments = command.arguments();
        if (arguments == null) {
            return Launch.ofShell(command.command(), project, environment);
        }
        List<String> words = Stream.concat(Stream.of(command.command()), arguments.stream())
                .map(word -> word.replace("${" + PROJECT_VARIABLE + "}", project.toString()))
                .toList();
        return new Launch(words, project, environment);
    }
}

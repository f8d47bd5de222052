package dev.gyre.internal.hook;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.hook.HookEvent;
import dev.gyre.hook.HookOutput;
import dev.gyre.internal.process.Completion;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What came of running one hook.
 *
 * @param json its output in the JSON form, into which plain text and the exit code have been translated
 * @param failure what went wrong, or empty
 * @param broken whether it never got to give an opinion, which is worse than exiting with an error
 */
record Answer(Handler handler, ObjectNode json, String failure, boolean broken) {
    private static final int BLOCKING_EXIT = 2;

    /** From here on an exit code comes from the shell: the program is missing, not executable or was killed. */
    private static final int FIRST_SHELL_EXIT = 126;

    private static final int MAX_STDERR_CHARS = 2_000;

    static Answer of(Handler handler, ObjectNode json) {
        return new Answer(handler, json, "", false);
    }

    static Answer broken(Handler handler, String failure) {
        return new Answer(handler, Json.object(), failure, true);
    }

    static Answer timedOut(Handler handler) {
        return broken(handler, "timed out after " + handler.timeout().toMillis() + " ms");
    }

    static Answer of(Handler handler, Completion done) {
        if (done.timedOut()) {
            return timedOut(handler);
        }
        String stdout = done.stdout().replace("\uFEFF", "").strip();
        String stderr = done.stderr().strip();
        ObjectNode json = stdout.startsWith("{") ? parse(stdout) : Json.object();
        if (done.exitCode() == BLOCKING_EXIT) {
            return blocking(handler, requireNonNullElse(json, Json.object()), stderr);
        }
        String exit = "exited with code " + done.exitCode()
                + (stderr.isEmpty() ? "" : ": " + Texts.tail(stderr, MAX_STDERR_CHARS));
        if (done.exitCode() >= FIRST_SHELL_EXIT) {
            return broken(handler, "could not run. It " + exit);
        }
        if (json == null) {
            return broken(handler, done.truncated() ? "printed too much" : "printed malformed JSON");
        }
        if (done.exitCode() != 0) {
            return new Answer(handler, json, exit, false);
        }
        boolean textIsContext =
                handler.event() == HookEvent.USER_PROMPT_SUBMIT || handler.event() == HookEvent.SESSION_START;
        return of(
                handler,
                textIsContext && !stdout.startsWith("{")
                        ? HookOutput.none().withContext(stdout).json()
                        : json);
    }

    /** Whether its failure must stop what it was asked about. A guard that is broken always does. */
    boolean failsShut() {
        return !failure.isEmpty() && (handler.strict() || (broken && handler.event() == HookEvent.PRE_TOOL_USE));
    }

    String describeFailure() {
        return "The " + handler.name() + " " + failure;
    }

    /** Returns why it blocks, if it does. */
    Optional<String> blockReason() {
        if (failsShut()) {
            return Optional.of(describeFailure());
        }
        return text("decision").equalsIgnoreCase("block") ? Optional.of(reason()) : Optional.empty();
    }

    /** Returns why the turn should end, if it should. */
    Optional<String> stopReason() {
        if (json.path("continue").asBoolean(true)) {
            return Optional.empty();
        }
        return Optional.of(text("stopReason").isEmpty() ? "Stopped by the " + handler.name() : text("stopReason"));
    }

    String reason() {
        String given = givenReason(json);
        return given.isEmpty() ? "The " + handler.name() + " gave no reason." : given;
    }

    String context() {
        return specific("additionalContext").asString("");
    }

    String text(String field) {
        return json.path(field).asString("");
    }

    JsonNode specific(String field) {
        return json.path("hookSpecificOutput").path(field);
    }

    private static Answer blocking(Handler handler, ObjectNode json, String stderr) {
        if (handler.event() == HookEvent.PERMISSION_REQUEST) {
            json.remove("hookSpecificOutput"); // here exit code 2 means nothing, and must not grant anything
            return of(handler, json.without("decision"));
        }
        String given = givenReason(json);
        return of(handler, json.put("decision", "block").put("reason", given.isEmpty() ? stderr : given));
    }

    private static String givenReason(JsonNode json) {
        return json.at("/hookSpecificOutput/permissionDecisionReason")
                .asString(json.path("reason").asString(""));
    }

    private static @Nullable ObjectNode parse(String text) {
        try {
            return (ObjectNode) Json.parse(text);
        } catch (JacksonException e) {
            return null;
        }
    }
}

package dev.gyre.internal.hook;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.hook.Hook;
import dev.gyre.hook.HookEvent;
import dev.gyre.internal.tool.ToolNames;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * One hook, of either kind, ready to run.
 *
 * @param name says which hook it is and where it was set
 * @param condition a permission rule that the call must match, or empty
 * @param async whether nothing waits for it
 * @param strict whether any failure blocks
 */
record Handler(
        HookEvent event,
        String name,
        Predicate<String> matcher,
        String condition,
        Duration timeout,
        boolean async,
        boolean strict,
        Body body) {
    /** What a hook does. Two that are equal run only once for an event. */
    sealed interface Body {}

    /** @param arguments null if the command is a line for the shell */
    record Command(String command, @Nullable List<String> arguments) implements Body {}

    record Callback(Hook.Callback callback) implements Body {}

    record Unsupported(String type) implements Body {}

    static Handler of(Hook hook) {
        HookEvent event = hook.event();
        Duration timeout = requireNonNullElse(hook.timeout(), defaultTimeout(event));
        String name = event.id() + " hook (a callback of the host)";
        return new Handler(
                event, name, matcher(hook.matcher()), "", timeout, false, false, new Callback(hook.callback()));
    }

    static Duration defaultTimeout(HookEvent event) {
        return switch (event) {
            case USER_PROMPT_SUBMIT -> Duration.ofSeconds(30);
            case SESSION_END -> Duration.ofMillis(1_500);
            default -> Duration.ofMinutes(10);
        };
    }

    static Predicate<String> matcher(String text) {
        String matcher = text.strip();
        if (matcher.isEmpty() || matcher.equals("*")) {
            return subject -> true;
        }
        if (matcher.matches("[\\w\\- ,|]+")) {
            Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            for (String name : matcher.split(" *[,|] *", -1)) {
                names.add(ToolNames.current(name));
            }
            return names::contains;
        }
        try {
            return Pattern.compile(matcher).asPredicate();
        } catch (PatternSyntaxException e) {
            throw new GyreException("The hook matcher '" + matcher + "' is malformed: " + e.getDescription() + ".", e);
        }
    }
}

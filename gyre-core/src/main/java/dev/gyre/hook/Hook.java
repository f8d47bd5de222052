package dev.gyre.hook;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A Java callback for one event.
 *
 * {@snippet :
 * Hook noPush = Hook.on(HookEvent.PRE_TOOL_USE, input -> input.toolInput().path("command").asString().contains("push")
 *                 ? HookOutput.block("Leave pushing to me")
 *                 : HookOutput.none())
 *         .matching("Bash");
 * }
 *
 * @param matcher empty or {@code *} for everything, names such as {@code Edit|Write}, or a regular expression
 * @param timeout null for the event's default
 */
public record Hook(
        HookEvent event, String matcher, @Nullable Duration timeout, Callback callback) {
    /** Runs on a virtual thread of its own, beside the other hooks, and is interrupted at its time-out. */
    @FunctionalInterface
    public interface Callback {
        /** If it throws before a tool call, the call does not run. At other events the user gets a warning. */
        HookOutput call(HookInput input) throws Exception;
    }

    public Hook {
        if (timeout != null && !timeout.isPositive()) {
            throw new IllegalArgumentException("A hook's timeout must be positive, but is " + timeout);
        }
    }

    public static Hook on(HookEvent event, Callback callback) {
        return new Hook(event, "", null, callback);
    }

    public Hook matching(String newMatcher) {
        return new Hook(event, newMatcher, timeout, callback);
    }

    public Hook withTimeout(Duration newTimeout) {
        return new Hook(event, matcher, newTimeout, callback);
    }
}

package dev.gyre.testkit;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import tools.jackson.databind.JsonNode;

/** One piece of an {@link Answer}: a block of content, or a wait between blocks. */
public sealed interface Part {
    static Text text(String text) {
        return new Text(text);
    }

    /** Returns thinking, which the server signs. Its text may be empty. */
    static Thinking thinking(String text) {
        return new Thinking(text);
    }

    /** Returns redacted thinking. Its data on the wire is the secret followed by a seal. */
    static RedactedThinking redactedThinking(String secret) {
        return new RedactedThinking(secret);
    }

    /** Returns a call with a new id. Values may be anything that Jackson writes, such as paths, lists and records. */
    static Call call(String tool, Object... namesAndValues) {
        return rawCall(tool, Wire.json(Wire.object(namesAndValues)));
    }

    /** Returns a call whose input is streamed as given, even if it is empty, cut off or not JSON. */
    static Call rawCall(String tool, String input) {
        return new Call(Wire.newId("toolu_"), tool, input);
    }

    /** Returns a block of any type, given as JSON and sent whole. */
    static Verbatim block(String json) {
        return new Verbatim(Wire.MAPPER.readTree(json));
    }

    /** Sends what came before, then waits. */
    static Wait pause(Duration duration) {
        return new Wait(new CountDownLatch(1), duration);
    }

    /** Sends what came before, then waits until the latch opens or the server closes. */
    static Wait waitFor(CountDownLatch latch) {
        return new Wait(latch, Duration.ofDays(1));
    }

    record Text(String text) implements Part {}

    record Thinking(String text) implements Part {}

    record RedactedThinking(String secret) implements Part {}

    /** A tool call. The input is the text that is streamed. */
    record Call(String id, String tool, String input) implements Part {
        public Call withId(String newId) {
            return new Call(newId, tool, input);
        }
    }

    record Verbatim(JsonNode block) implements Part {}

    record Wait(CountDownLatch latch, Duration limit) implements Part {}
}

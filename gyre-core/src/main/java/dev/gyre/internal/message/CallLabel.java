package dev.gyre.internal.message;

import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import java.util.List;

/** Names a call in a few words, for summaries, stubs and screens. */
public final class CallLabel {
    private static final int MAX_SUBJECT_LENGTH = 160;
    private static final List<String> SUBJECT_FIELDS =
            List.of("command", "file_path", "pattern", "url", "skill", "description", "query");

    private CallLabel() {}

    /** Returns the tool and what it works on: {@code Bash mvn test}. */
    public static String of(Block.ToolCall call) {
        return (call.name() + " " + subjectOf(call)).strip();
    }

    /** Returns the first line of what the call works on, or empty text. */
    public static String subjectOf(Block.ToolCall call) {
        for (String field : SUBJECT_FIELDS) {
            String value = Json.text(call.input(), field);
            if (value != null) {
                return Texts.brief(value, MAX_SUBJECT_LENGTH);
            }
        }
        return "";
    }
}

package dev.gyre.internal.tool.file;

import dev.gyre.internal.support.TextLines;
import dev.gyre.internal.tool.BuiltInTool;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Action;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolException;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Replaces exact text in a file that the model knows. It never guesses: a near match is only pointed out. */
final class EditTool extends BuiltInTool {
    private static final int MAX_LISTED_MATCHES = 10;
    private static final ToolSpec SPEC = ToolSpec.of(
            "Edit",
            "Replaces exact text in a file that you have read. old_string must occur once, unless replace_all is"
                    + " set; keep it short. Several edits may go in one reply, and there is no need to read the file"
                    + " again after them.",
            """
            {"type":"object","properties":{"file_path":{"type":"string"},"old_string":{"type":"string"},
            "new_string":{"type":"string"},"replace_all":{"type":"boolean"}},
            "required":["file_path","old_string","new_string"]}""");

    private final FileChanges changes;

    EditTool(FileChanges changes) {
        super(SPEC);
        this.changes = changes;
    }

    @Override
    protected Action prepare(Input input, ToolContext context) {
        Edit edit = new Edit(
                Target.of(input, context.workspace()),
                Splicer.withLf(input.text("old_string")),
                Splicer.withLf(input.text("new_string")),
                input.flag("replace_all", false));
        if (edit.from().equals(edit.to())) {
            throw Input.invalid("new_string", "must differ from `old_string`");
        }
        return changes.action(edit.target(), context, edit);
    }

    private record Edit(Target target, String from, String to, boolean everywhere) implements FileChanges.Rewrite {
        @Override
        public String apply(@Nullable String before) {
            if (from.isEmpty()) {
                if (before != null && !before.isEmpty()) {
                    throw Input.invalid("old_string", "may be empty only for a new or empty file");
                }
                return to;
            }
            if (before == null) {
                throw target.missing();
            }
            Splicer splicer = new Splicer(before);
            String text = splicer.plain();
            int first = text.indexOf(from);
            if (first < 0) {
                throw new ToolException("old_string is not in " + target.name() + "." + NearMatch.describe(text, from));
            }
            if (!everywhere && text.indexOf(from, first + 1) >= 0) {
                throw ambiguous(text);
            }
            for (int at = first; at >= 0; at = text.indexOf(from, at + from.length())) {
                splicer.replace(at, at + from.length(), to);
            }
            return splicer.finish();
        }

        private ToolException ambiguous(String text) {
            StringJoiner lines = new StringJoiner(", ");
            int at = text.indexOf(from);
            for (int listed = 0; at >= 0 && listed < MAX_LISTED_MATCHES; listed++) {
                lines.add(Integer.toString(TextLines.numberAt(text, at)));
                at = text.indexOf(from, at + 1);
            }
            return new ToolException(
                    "old_string occurs more than once in %s, at lines %s%s. Include more of the text around it, or set replace_all."
                            .formatted(target.name(), lines, at < 0 ? "" : " and later"));
        }
    }
}

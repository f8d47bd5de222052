package dev.gyre.internal.tool.file;

import dev.gyre.internal.tool.BuiltInTool;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Action;
import dev.gyre.tool.ToolContext;
import org.jspecify.annotations.Nullable;

/** Creates a file, or gives one that the model knows a whole new text. */
final class WriteTool extends BuiltInTool {
    private static final ToolSpec SPEC = ToolSpec.of(
            "Write",
            "Creates a file and its folders, or replaces a file that you have read. To change a part, use Edit.",
            """
            {"type":"object","properties":{"file_path":{"type":"string"},"content":{"type":"string"}},
            "required":["file_path","content"]}""");

    private final FileChanges changes;

    WriteTool(FileChanges changes) {
        super(SPEC);
        this.changes = changes;
    }

    @Override
    protected Action prepare(Input input, ToolContext context) {
        Target target = Target.of(input, context.workspace());
        String content = input.text("content");
        return changes.action(target, context, before -> rewrite(before, content));
    }

    /** Content that spells out CRLF means its line ends. Any other takes the file's. */
    private static String rewrite(@Nullable String before, String content) {
        if (before == null || content.contains("\r\n")) {
            return content;
        }
        Splicer splicer = new Splicer(before);
        splicer.replace(0, splicer.plain().length(), content);
        return splicer.finish();
    }
}

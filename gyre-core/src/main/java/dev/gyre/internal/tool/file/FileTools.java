package dev.gyre.internal.tool.file;

import dev.gyre.tool.Tool;
import java.util.List;

/** Read, Write and Edit. */
public final class FileTools {
    private FileTools() {}

    /** Returns tools that any number of conversations can share. Those that do never lose each other's edits. */
    public static List<Tool> all() {
        FileChanges changes = new FileChanges();
        return List.of(new ReadTool(), new WriteTool(changes), new EditTool(changes));
    }
}

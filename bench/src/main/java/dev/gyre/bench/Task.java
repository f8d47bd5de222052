package dev.gyre.bench;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Kinds of task, as scripts for the model over a made-up project. */
enum Task {
    /** Reads a file, edits it and builds, again and again. */
    BUILDING,
    /** Searches and reads, and never builds, so there is no log to fold. */
    EXPLORING;

    private static final int FILES = 200;

    static Path createProject(Path folder) throws IOException {
        Files.createDirectories(folder);
        for (int file = 0; file < FILES; file++) {
            StringBuilder source = new StringBuilder("// revision 0\n");
            for (int line = 0; line < 100 + file * 37 % 300; line++) {
                source.append("    private int value%d_%d = compute(%d, \"item\");\n".formatted(file, line, line * 31));
            }
            Files.writeString(folder.resolve("F" + file + ".java"), source);
        }
        Files.writeString(
                folder.resolve("build.sh"),
                "seq -f '[INFO] Compiling source file %g to target/classes' 200; echo BUILD SUCCESS\n");
        return folder;
    }

    static Gyre gyre(Map<String, String> environment, Path home) {
        return Gyre.builder().environment(environment).home(home).build();
    }

    static EngineBuilder engine(Gyre gyre, Path project) {
        return gyre.engine(project).model("claude-opus-5-5").allow("Edit", "Bash");
    }

    /** Starts a model that plays this many steps. */
    ScriptedModel model(int steps) {
        AtomicInteger next = new AtomicInteger();
        return ScriptedModel.start()
                .replyToSummariesWith(Answer.text("The work goes on. ".repeat(300)))
                .replyWith(request -> {
                    int step = next.getAndIncrement();
                    return step < steps
                            ? Answer.of(Part.thinking("On to step " + step + "."), call(step))
                            : Answer.text("done");
                });
    }

    private Part call(int step) {
        int round = this == BUILDING ? step / 3 : step;
        String file = "F" + round % FILES + ".java";
        if (this == EXPLORING && step % 5 == 0) {
            return Part.call("Grep", "pattern", "value" + round % FILES + "_[0-3]\\d ", "output_mode", "content");
        } else if (this == EXPLORING || step % 3 == 0) {
            // The second reading of a file starts elsewhere, so that it is not answered by a short note.
            return Part.call("Read", "file_path", file, "offset", 50 - round / FILES % 50);
        }
        return step % 3 == 1
                ? Part.call(
                        "Edit",
                        "file_path",
                        file,
                        "old_string",
                        "revision " + round / FILES,
                        "new_string",
                        "revision " + (round / FILES + 1))
                : Part.call("Bash", "command", "sh build.sh");
    }
}

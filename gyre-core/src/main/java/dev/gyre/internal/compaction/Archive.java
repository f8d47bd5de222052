package dev.gyre.internal.compaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.journal.OutputFiles;
import dev.gyre.internal.support.TextLines;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One file for all that one rewrite sheds. Nothing is written until the rewrite is decided on. */
final class Archive {
    private final OutputFiles outputs;
    private final List<String> texts = new ArrayList<>();
    private @Nullable Path file;
    private long lines;

    Archive(OutputFiles outputs) {
        this.outputs = outputs;
    }

    /** Returns where the text will be. */
    String add(String text) {
        if (file == null) {
            file = outputs.newFile();
        }
        long first = lines + 1;
        lines += TextLines.numberAt(text, text.length());
        texts.add(text);
        return file + " lines " + first + "-" + lines;
    }

    /** Writes the file, and hands it to the store before the journal refers to it. */
    void write() throws IOException {
        if (file == null) {
            return;
        }
        try (OutputStream out = new FileOutputStream(file.toFile())) { // unlike a channel, it survives an interrupt
            for (String text : texts) {
                out.write(text.replace('\0', '\u2400').getBytes(UTF_8)); // one NUL would make the whole file binary
                out.write('\n');
            }
        }
        outputs.upload();
    }
}

package dev.gyre.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.support.Texts;
import java.nio.file.Path;
import java.util.function.Supplier;

/** The limit on what the model gets of a result. */
public final class OutputLimit {
    private OutputLimit() {}

    /**
     * Returns text of at most {@code limit} chars: the text itself if it fits, or else its head and tail around a
     * notice that names a new file with the whole.
     */
    public static String apply(String text, int limit, Supplier<Path> newFile) {
        if (text.length() <= limit) {
            return text;
        }
        byte[] bytes = Texts.wellFormed(text).getBytes(UTF_8);
        Capture capture = new Capture(limit, newFile);
        capture.write(bytes, bytes.length);
        return capture.finish(limit);
    }
}

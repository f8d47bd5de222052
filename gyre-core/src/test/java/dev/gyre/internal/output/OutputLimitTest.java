package dev.gyre.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputLimitTest {
    private static final Pattern CUT = Pattern.compile("(?s)(.*)\n\n\\[(\\d+) bytes left out\\. .*? ]\n\n(.*)");

    @TempDir
    Path folder;

    @Test
    void textThatFitsIsKeptAndNeedsNoFile() {
        String text = "語".repeat(500);
        Capture capture = new Capture(500, () -> folder.resolve("out"));
        capture.write(text.getBytes(UTF_8), 1_500);
        assertThat(capture.finish(500)).isEqualTo(text);
        assertThat(OutputLimit.apply(text, 500, () -> folder.resolve("out"))).isEqualTo(text);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void cutsFallBetweenCodePointsAndAccountForEveryByte() throws IOException {
        Random random = new Random(7);
        List<String> alphabet = List.of("a", "é", "語", "😀", "\n");
        Path file = folder.resolve("out");
        for (int round = 0; round < 300; round++) {
            int limit = 400 + random.nextInt(200);
            String text = random.ints(limit + 1 + random.nextInt(1 + round * 10), 0, alphabet.size())
                    .mapToObj(alphabet::get)
                    .collect(joining());
            byte[] bytes = text.getBytes(UTF_8);
            Capture capture = new Capture(limit, () -> file);
            for (int at = 0, length; at < bytes.length; at += length) {
                length = Math.min(1 + random.nextInt(1_500), bytes.length - at);
                capture.write(Arrays.copyOfRange(bytes, at, at + length), length);
            }
            String result = capture.finish(limit);

            Matcher cut = CUT.matcher(result);
            assertThat(cut.matches()).isTrue();
            assertThat(result).hasSizeLessThanOrEqualTo(limit);
            assertThat(text).startsWith(cut.group(1)).endsWith(cut.group(3));
            assertThat((cut.group(1) + cut.group(3)).getBytes(UTF_8))
                    .hasSize(bytes.length - Integer.parseInt(cut.group(2)));
            assertThat(Files.readString(file)).isEqualTo(text);
            assertThat(OutputLimit.apply(text, limit, () -> file)).isEqualTo(result);
        }
    }

    @Test
    void evenATinyLimitHolds() {
        for (int limit = 0; limit < 20; limit++) {
            assertThat(OutputLimit.apply("😀".repeat(50), limit, () -> folder.resolve("out")))
                    .hasSizeLessThanOrEqualTo(limit);
        }
    }
}

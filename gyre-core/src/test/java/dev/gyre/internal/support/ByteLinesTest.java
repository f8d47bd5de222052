package dev.gyre.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ByteLinesTest {
    private final Random random = new Random(7);

    @Test
    void linesAreTheSameHoweverTheStreamIsCutUp() throws IOException {
        for (int round = 0; round < 300; round++) {
            int limit = 1 + random.nextInt(round % 2 == 0 ? 5 : 20_000);
            List<String> written = Stream.generate(() -> lineAround(limit))
                    .limit(random.nextInt(8))
                    .toList();
            String text = String.join("\n", written);

            ByteLines lines = new ByteLines(inPieces(text), limit);
            List<String> read = new ArrayList<>();
            while (lines.next()) {
                read.add(new String(lines.copy(), UTF_8) + (lines.ending() == ByteLines.Ending.LIMIT ? "…" : ""));
            }

            assertThat(read)
                    .isEqualTo(text.lines()
                            .map(line -> line.length() > limit ? line.substring(0, limit) + "…" : line)
                            .toList());
        }
    }

    private String lineAround(int limit) {
        int[] lengths = {0, limit - 1, limit, limit + 1, 2 * limit, random.nextInt(3 * limit)};
        return random.ints(lengths[random.nextInt(lengths.length)], 'a', 'z')
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    private InputStream inPieces(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] bytes, int offset, int length) {
                return super.read(bytes, offset, 1 + random.nextInt(length));
            }
        };
    }
}

package dev.gyre.tool.builtin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.testing.Project;
import dev.gyre.testkit.ToolResult;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReadTest {
    @RegisterExtension
    @Order(1)
    final Project project = new Project();

    @RegisterExtension
    @Order(2)
    final Calls calls = new Calls(project);

    @Test
    void pagesThroughAFileAndSaysHowToGoOn() {
        project.write(
                "f",
                IntStream.rangeClosed(1, 50_000)
                        .mapToObj(n -> "line " + n + "\r\n")
                        .collect(joining()));
        assertThat(calls.ok("Read", "file_path", "f", "offset", 40_000, "limit", 2))
                .isEqualTo("40000\tline 40000\n40001\tline 40001\n[More follows: offset=40002]");
        assertThat(calls.ok("Read", "file_path", "f", "offset", 50_000)).isEqualTo("50000\tline 50000");
        assertThat(calls.ok("Read", "file_path", "f", "offset", 60_000)).contains("ends at line 50000");

        List<String> page =
                calls.ok("Read", "file_path", "f", "limit", 50_000).lines().toList();
        assertThat(page.get(page.size() - 2)).endsWith("line " + (page.size() - 1));
        assertThat(page.getLast()).isEqualTo("[More follows: offset=" + page.size() + "]");
    }

    @Test
    void cutsALongLineBetweenCharactersUnlessItIsAskedForAlone() {
        String line = "a" + "🙂".repeat(5_000);
        project.write("f", line + "\nnext\n");
        assertThat(calls.read("f")).contains("🙂… [8002 more characters]\n2\tnext", "limit=1");
        assertThat(calls.ok("Read", "file_path", "f", "limit", 1)).contains(line);
    }

    @Test
    void doesNotRepeatLinesThatAreStillInView() {
        project.write("f", "one\ntwo\n");
        calls.read("f");
        assertThat(calls.ok("Read", "file_path", "f", "offset", 2))
                .contains("unchanged")
                .doesNotContain("two");
        calls.ok("Edit", "file_path", "f", "old_string", "one", "new_string", "1");
        assertThat(calls.read("f")).isEqualTo("1\t1\n2\ttwo");
        project.write("f", "1\nTWO\n");
        assertThat(calls.read("f")).contains("TWO");
    }

    @Test
    void saysWhyItCannotShowSomething() throws Exception {
        project.write("binary", new byte[] {1, 0, 2});
        project.write("empty", "");
        new ProcessBuilder("mkfifo", project.path("pipe").toString()).start().waitFor();

        assertThat(calls.refused("Read", "file_path", "binary")).contains("binary file");
        assertThat(calls.refused("Read", "file_path", "pipe")).contains("pipe, socket or device");
        assertThat(calls.refused("Read", "file_path", ".")).contains("folder");
        assertThat(calls.refused("Read", "file_path", "absent")).contains("does not exist");
        assertThat(calls.read("empty")).contains("empty");
    }

    @Test
    void scalesAHugeImageDown() throws IOException {
        BufferedImage huge = new BufferedImage(9_000, 9_000, BufferedImage.TYPE_BYTE_BINARY);
        for (int i = 0; i < 100 * 100; i++) {
            huge.setRGB(i % 100, i / 100, -1);
        }
        project.write("huge.png", encode(huge, "png"));

        BufferedImage sent = ImageIO.read(new ByteArrayInputStream(data(calls.call("Read", "file_path", "huge.png"))));
        assertThat(List.of(sent.getWidth(), sent.getHeight())).containsOnly(2_000);
        assertThat(List.of(sent.getRGB(5, 5), sent.getRGB(50, 50))).containsExactly(0xFFFFFFFF, 0xFF000000);
    }

    @Test
    void judgesAnImageByItsBytes() throws IOException {
        byte[] jpeg = encode(new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB), "jpeg");
        byte[] png = encode(new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB), "png");
        project.write("photo.png", jpeg);
        project.write("empty.png", "");
        project.write("cut.png", Arrays.copyOf(png, png.length - 20));

        ToolResult photo = calls.call("Read", "file_path", "photo.png");
        assertThat(photo.content().at("/0/source/media_type").asString()).isEqualTo("image/jpeg");
        assertThat(data(photo)).isEqualTo(jpeg);
        assertThat(calls.refused("Read", "file_path", "empty.png")).contains("empty");
        assertThat(calls.refused("Read", "file_path", "cut.png")).contains("damaged");
    }

    @Test
    void sendsAPdfSomePagesAtATime() throws IOException {
        try (PDDocument pdf = new PDDocument()) {
            IntStream.range(0, 25).forEach(page -> pdf.addPage(new PDPage()));
            pdf.save(project.path("book.pdf").toFile());
        }
        assertThat(calls.read("book.pdf")).contains("Pages 1-20 of 25");
        try (PDDocument sent = Loader.loadPDF(data(calls.call("Read", "file_path", "book.pdf", "pages", "23-30")))) {
            assertThat(sent.getNumberOfPages()).isEqualTo(3);
        }
        assertThat(calls.refused("Read", "file_path", "book.pdf", "pages", "26"))
                .contains("has 25");
        project.write("bad.pdf", "%PDF-1.4 and no more");
        assertThat(calls.refused("Read", "file_path", "bad.pdf")).contains("cannot be read");
    }

    private static byte[] data(ToolResult result) {
        return Base64.getDecoder().decode(result.content().at("/0/source/data").asString());
    }

    private static byte[] encode(BufferedImage image, String format) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(image, format, bytes);
        return bytes.toByteArray();
    }
}

package dev.gyre.tool.builtin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.permission.Decision;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EditTest {
    @RegisterExtension
    @Order(1)
    final Project project = new Project();

    @RegisterExtension
    @Order(2)
    final Calls calls = new Calls(project);

    @Test
    void changesOneByteOfAWindows1252FileAndRefusesWhatItCannotHold() {
        String text = "x=1\n" + "\n".repeat(7) + "caf\u00E9\u0099\n";
        Path file = project.write("f", text.getBytes(ISO_8859_1));
        assertThat(calls.read("f")).contains("9\tcafé™");

        calls.ok("Edit", edit("x=1", "x=2"));
        assertThat(calls.refused("Edit", edit("x=2", "x=→"))).contains("windows-1252", "U+2192");
        assertThat(file).hasBinaryContent(text.replace("x=1", "x=2").getBytes(ISO_8859_1));
    }

    @Test
    void keepsTheMarkAnOddLineEndAndAMissingLastOne() {
        Path file = seen("\uFEFFa\r\nb\r\nodd\nc\r\nd");
        calls.ok("Edit", edit("a\nb", "a\nnew\nB"));
        assertThat(file).hasBinaryContent("\uFEFFa\r\nnew\r\nB\r\nodd\nc\r\nd".getBytes(UTF_8));

        calls.ok("Write", "file_path", "f", "content", "A\nodd\nc\nD\n");
        assertThat(file).hasBinaryContent("\uFEFFA\r\nodd\nc\r\nD\r\n".getBytes(UTF_8));
    }

    @Test
    void writeKeepsUtf16() {
        Path file = project.write("f", "\uFEFFa=é\r\n".getBytes(UTF_16LE));
        assertThat(calls.read("f")).isEqualTo("1\ta=é");
        calls.ok("Write", "file_path", "f", "content", "a=🙂\nb\n");
        assertThat(file).hasBinaryContent("\uFEFFa=🙂\r\nb\r\n".getBytes(UTF_16LE));
    }

    @Test
    void aMissChangesNothingAndPointsToTheNearestMatch() {
        Path file = project.write("f", "start\n\tsay(“hello”);\n\treturn total + 1;\n");
        assertThat(calls.read("f")).contains("2\t\tsay(“hello”);");
        calls.ok("Edit", edit("\tsay(“hello”);", "\tsay(“bye”);"));

        assertThat(calls.refused("Edit", edit("    say(“bye”);", "x")))
                .contains("line 2", "whitespace differs", "2\t\tsay(“bye”);");
        assertThat(calls.refused("Edit", edit("say(\"bye\")", "x"))).contains("line 2", "quotes");
        assertThat(calls.refused("Edit", edit("return totals + 2;", "x"))).contains("3\t\treturn total + 1;");
        assertThat(calls.refused("Edit", edit("zzzz", "x"))).contains("Nothing in it comes near");
        assertThat(file).hasBinaryContent("start\n\tsay(“bye”);\n\treturn total + 1;\n".getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Edit", "Write"})
    void keepsLinksAndModes(String tool) throws IOException {
        Path script = project.write("script", "old\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path link = Files.createSymbolicLink(project.path("link"), Path.of("script"));
        Path twin = Files.createLink(project.path("twin"), project.write("hard", "old and long\n"));

        for (String name : List.of("link", "hard")) {
            String old = calls.read(name).substring(2);
            calls.ok(tool, "file_path", name, "old_string", old, "new_string", "new", "content", "new\n");
        }

        assertThat(link).isSymbolicLink();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(script)))
                .isEqualTo("rwxr-xr-x");
        assertThat(List.of(script, twin, project.path("hard")))
                .allSatisfy(file -> assertThat(file).hasContent("new\n"));
        assertThat(project.folder()).isDirectoryNotContaining("glob:**/.gyre-*");
    }

    @Test
    void twoEditsInOneReplyBothLand() {
        Path file = seen("one\ntwo\n");
        calls.play(Answer.of(Part.call("Edit", edit("one", "1")), Part.call("Edit", edit("two", "2"))));
        assertThat(file).hasContent("1\n2\n");
    }

    @Test
    void judgesAChangeByContentAndNotByTime() throws IOException {
        Path file = seen("one\n");
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        calls.ok("Write", "file_path", "f", "content", "two\n");

        FileTime time = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(project.write("f", "owt\n"), time);
        assertThat(calls.refused("Write", "file_path", "f", "content", "six\n")).contains("has changed");
        assertThat(calls.read("f")).contains("owt");
        calls.ok("Write", "file_path", "f", "content", "six\n");
    }

    @Test
    void refusesAnUnreadFileWithoutRevealingIt() {
        Path file = project.write("f", "secret\n");
        assertThat(calls.refused("Edit", edit("secrets", "x")))
                .contains("not read")
                .doesNotContain("secret");
        calls.refused("Write", "file_path", "f", "content", "x");
        assertThat(file).hasContent("secret\n");
    }

    @Test
    void replacesSeveralMatchesOnlyWhenAsked() {
        Path file = seen("x\naaa\nx\n");
        assertThat(calls.refused("Edit", edit("x", "y"))).contains("lines 1, 3");
        assertThat(calls.refused("Edit", edit("aa", "y"))).contains("more than once");
        calls.refused("Edit", edit("", "y"));
        calls.ok("Edit", "file_path", "f", "old_string", "x", "new_string", "$0\\", "replace_all", true);
        assertThat(file).hasContent("$0\\\naaa\n$0\\\n");
    }

    @Test
    void createsFoldersAndWritesThroughADanglingLink() throws IOException {
        Path link = Files.createSymbolicLink(project.path("link"), Path.of("new/../deep/er/file"));
        assertThat(calls.ok("Write", "file_path", "link", "content", "hi")).isEqualTo("Created link.");
        assertThat(link).isSymbolicLink();
        assertThat(project.path("deep/er/file")).hasContent("hi");
    }

    @Test
    void showsTheSameDiffInTheQuestionAndTheResult() {
        List<String> previews = new CopyOnWriteArrayList<>();
        calls.open(project.engine().permissionCallback(request -> {
            previews.add(request.preview());
            return Decision.allow();
        }));
        seen("1\n2\n3\n4\n5\n6");

        assertThat(calls.ok("Edit", edit("5", "five"))).isEqualTo("Changed f from line 5 (+1 -1).");
        String diff = "--- f\n+++ f\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n+five\n 6\n\\ No newline at end of file\n";
        assertThat(previews).containsExactly(diff);
        assertThat(calls.details().path("diff").asString()).isEqualTo(diff);
    }

    private Path seen(String content) {
        Path file = project.write("f", content);
        calls.read("f");
        return file;
    }

    private static Object[] edit(String from, String to) {
        return new Object[] {"file_path", "f", "old_string", from, "new_string", to};
    }
}

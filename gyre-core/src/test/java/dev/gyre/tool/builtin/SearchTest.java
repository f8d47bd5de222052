package dev.gyre.tool.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.internal.tool.search.SearchTools;
import dev.gyre.testing.Project;
import dev.gyre.tool.ToolOutput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class SearchTest {
    @RegisterExtension
    @Order(1)
    final Project project = new Project();

    @RegisterExtension
    @Order(2)
    final Calls calls = new Calls(project);

    @Test
    void globListsTheNewestFirstIgnoredOrNot() throws IOException {
        project.write(".gitignore", "out/\n");
        List<String> names = List.of("src/a/One.java", "out/Gen.java", "two.md", ".git/x.md", "src/three.txt");
        for (String name : names) {
            Files.setLastModifiedTime(project.write(name, ""), FileTime.fromMillis(names.indexOf(name) * 1_000L));
        }
        assertThat(calls.ok("Glob", "pattern", "**/*.{java,md}")).isEqualTo("two.md\nout/Gen.java\nsrc/a/One.java");
        assertThat(calls.ok("Glob", "pattern", project.folder() + "/src/*/[N-P]??.*"))
                .isEqualTo("src/a/One.java");
        assertThat(calls.ok("Glob", "pattern", "*", "path", "src")).isEqualTo("src/three.txt");
        assertThat(calls.ok("Glob", "pattern", "*.java")).isEqualTo("No matches.");
        assertThat(calls.refused("Glob", "pattern", "*", "path", "absent")).contains("does not exist");
    }

    @Test
    void grepHonoursIgnoreFilesAsGitDoes() {
        project.write(".gitignore", "\uFEFF# built\r\n*.log\r\n!keep.log\r\n/top\r\nout/\r\ndocs/**/gen  \r\n");
        project.write(".git/info/exclude", "mine\n");
        project.write("sub/.gitignore", "!again.log\nlocal\n");
        List<String> shown = List.of(".hidden", "keep.log", "local", "sub/again.log", "sub/out", "sub/top");
        shown.forEach(name -> project.write(name, "needle"));
        Stream.of("a.log", "top", "out/x", "docs/a/b/gen", "mine", "sub/local", "sub/b.log", ".git/x")
                .forEach(name -> project.write(name, "needle"));

        assertThat(calls.ok("Grep", "pattern", "needle").lines()).containsExactlyElementsOf(shown);
        assertThat(calls.ok("Grep", "pattern", "needle", "path", "sub").lines())
                .containsExactlyElementsOf(shown.subList(3, 6));
        assertThat(calls.ok("Grep", "pattern", "needle", "path", "out")).isEqualTo("out/x");
    }

    @Test
    void grepShowsContextPartsCountsAndPages() {
        project.write("a.py", "1\nhit one\n3\n4\n5\n6\nhit two\nhit three\n");
        project.write("b.txt", "hit four");

        assertThat(content("hit", "-C", 1, "type", "py"))
                .isEqualTo("a.py\n1-1\n2:hit one\n3-3\n--\n6-6\n7:hit two\n8:hit three");
        assertThat(content("t\\w+e", "-o", true, "-n", false)).isEqualTo("a.py\nthree");
        assertThat(content("hit", "offset", 1, "head_limit", 2))
                .isEqualTo("a.py\n7:hit two\n8:hit three\n[More follows: offset=3]");
        assertThat(content("hit", "offset", 3)).isEqualTo("b.txt\n1:hit four");
        assertThat(content("two.hit", "multiline", true)).isEqualTo("a.py\n7:hit two\n8:hit three");
        assertThat(content("hit", "glob", "!*.py")).isEqualTo("b.txt\n1:hit four");
        assertThat(calls.ok("Grep", "pattern", "HIT", "-i", true, "output_mode", "count"))
                .isEqualTo("a.py:3\nb.txt:1");
    }

    @Test
    void grepSplitsItsGlobsOnlyOutsideBraces() {
        for (String name : List.of("a.c", "b.ts", "c.tsx", "d.md", "e.txt")) {
            project.write(name, "hit");
        }

        assertThat(calls.ok("Grep", "pattern", "hit", "glob", "*.{c,ts{,x}}, *.md"))
                .isEqualTo("a.c\nb.ts\nc.tsx\nd.md");
        assertThat(calls.ok("Grep", "pattern", "hit", "glob", "*.{c, md} *.txt"))
                .isEqualTo("a.c\nd.md\ne.txt");
    }

    @Test
    void grepReadsFilesAsPeopleSaveThem() {
        project.write("big", "filler\n".repeat(100_000) + "x".repeat(200_000) + "\nkey=é\n");
        project.write("binary", "\0\nkey=é\n");
        project.write("marked", "\uFEFFkey=é\r\n");
        project.write("wide", "\uFEFFa\r\nkey=é\r\n".getBytes(StandardCharsets.UTF_16LE));
        assertThat(content("^key=é$")).isEqualTo("big\n100002:key=é\nmarked\n1:key=é\nwide\n2:key=é");
    }

    @Test
    void noPatternHangsASearch() {
        project.write("a".repeat(200), "a".repeat(20_000) + "!\n");
        assertThat(calls.ok("Grep", "pattern", "(a+)+$")).isEqualTo("No matches.");
        assertThat(calls.ok("Glob", "pattern", "*a".repeat(50) + "b")).isEqualTo("No matches.");
        assertThat(calls.refused("Grep", "pattern", "((a{1000}){1000}){1000}")).contains("repeats too much");
        assertThat(calls.refused("Glob", "pattern", "{a,b}".repeat(50))).contains("alternatives");
        assertThat(calls.refused("Grep", "pattern", "\u1C80", "-i", true)).contains("cannot ignore case");
        assertThat(calls.refused("Grep", "pattern", "(?i)[a-\\x{2000}]")).contains("cannot ignore case");
        assertThat(calls.refused("Grep", "pattern", "a(?=b)")).contains("look-around");
        assertThat(calls.refused("Grep", "pattern", "call(")).contains("missing closing");
    }

    @Test
    void showsNothingThatIsDeniedOrLiesOutside() throws IOException {
        project.write("open", "needle");
        Files.createSymbolicLink(project.path("alias"), project.write("secret/key", "needle"));
        Files.createSymbolicLink(
                project.path("file"), Files.writeString(project.home().resolve("far"), "needle"));
        Files.createSymbolicLink(project.path("folder"), project.home());
        calls.open(project.engine().deny("Read(./secret/**)"));

        String expected = "open\n[Files that permission rules cover were left out.]";
        assertThat(calls.ok("Grep", "pattern", "needle")).isEqualTo(expected);
        assertThat(calls.ok("Glob", "pattern", "**")).isEqualTo(expected);
        assertThat(calls.refused("Glob", "pattern", "../home/*")).doesNotContain("far");
        assertThat(calls.refused("Grep", "pattern", "needle", "path", "folder")).doesNotContain("far");
    }

    @Test
    void saysWhatItCouldNotRead() throws IOException {
        project.write("notes.md", "push --force");
        // Modes do not stop the superuser, but a path that is too long stops everyone.
        Path top = Files.createDirectory(project.path("d"));
        assertThatThrownBy(() -> {
                    for (Path deep = top; ; ) {
                        deep = Files.createDirectory(deep.resolve("d".repeat(100)));
                    }
                })
                .isInstanceOf(FileSystemException.class);
        Path renamed = Files.move(top, project.path("d".repeat(200)));
        try {
            assertThat(calls.ok("Grep", "pattern", "--force")).startsWith("notes.md\n[Skipped 1 ");
            assertThat(calls.ok("Glob", "pattern", "**/*.md")).startsWith("notes.md\n[Skipped 1 ");
            assertThat(calls.ok("Grep", "pattern", "absent"))
                    .contains("Skipped 1")
                    .doesNotContainIgnoringCase("no matches");
        } finally {
            Files.move(renamed, top);
        }
    }

    @ParameterizedTest
    @CsvSource({"Glob,**/*.md,.", "Grep,--force,.", "Grep,f.rce,notes.md"})
    void aSearchThatRanOutOfTimeNeverSaysThatNothingMatches(String tool, String pattern, String path) throws Exception {
        project.write("notes.md", "push --force");
        ToolOutput output = new DirectCalls(project.folder(), SearchTools.all(Duration.ZERO))
                .call(tool, Map.of("pattern", pattern, "path", path));
        assertThat(output.isError()).isTrue();
        assertThat(output.text()).contains("time limit").doesNotContainIgnoringCase("no matches");
    }

    private String content(String pattern, Object... options) {
        return calls.ok(
                "Grep",
                Stream.concat(Stream.of("pattern", pattern, "output_mode", "content"), Stream.of(options))
                        .toArray());
    }
}

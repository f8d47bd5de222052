package dev.gyre.tool.builtin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.internal.file.UnifiedDiff;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.tool.file.FileTools;
import dev.gyre.internal.tool.search.SearchTools;
import dev.gyre.tool.ToolOutput;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

class ToolPropertiesTest {
    private Path folder;

    @BeforeProperty
    void createFolder() throws IOException {
        folder = Files.createTempDirectory("gyre-property");
    }

    @AfterProperty
    void deleteFolder() throws IOException {
        PrivateFiles.deleteTree(folder);
    }

    @Property(seed = "20270102", tries = 400)
    void anEditChangesNothingOutsideItsMatch(
            @ForAll("charsets") String encoding,
            @ForAll("texts") String head,
            @ForAll("texts") String inner,
            @ForAll("texts") String tail,
            @ForAll("texts") String replacement)
            throws Exception {
        Charset charset = Charset.forName(encoding.replace(" marked", ""));
        String mark = encoding.endsWith("marked") ? "\uFEFF" : "";
        String match = "<" + inner + ">";
        byte[] before = (mark + "é " + head).getBytes(charset);
        byte[] after = tail.getBytes(charset);
        Path file = Files.write(folder.resolve("f"), (mark + "é " + head + match + tail).getBytes(charset));

        DirectCalls calls = new DirectCalls(folder, FileTools.all());
        calls.call("Read", Map.of("file_path", "f"));
        calls.call("Edit", Map.of("file_path", "f", "old_string", lf(match), "new_string", lf(replacement)));

        byte[] edited = Files.readAllBytes(file);
        int end = edited.length - after.length;
        assertThat(Arrays.copyOf(edited, before.length)).isEqualTo(before);
        assertThat(Arrays.copyOfRange(edited, end, edited.length)).isEqualTo(after);
        assertThat(lf(new String(edited, before.length, end - before.length, charset)))
                .isEqualTo(lf(replacement));
    }

    @Property(seed = "20270102", tries = 500)
    void aDiffTurnsTheOldTextIntoTheNew(@ForAll("lines") List<String> before, @ForAll("lines") List<String> after)
            throws Exception {
        UnifiedDiff diff = UnifiedDiff.between("f", joined(before), joined(after));
        List<String> result = new ArrayList<>();
        int next = 0;
        for (String line : diff.text().lines().skip(2).toList()) {
            if (line.startsWith("@@")) {
                String[] numbers = line.split("\\D+", -1);
                while (next < Integer.parseInt(numbers[1]) - 1) {
                    result.add(before.get(next++));
                }
                assertThat(Math.max(1, Integer.parseInt(numbers[3]))).isEqualTo(result.size() + 1);
                continue;
            }
            if (!line.startsWith("+")) {
                assertThat(line.substring(1)).isEqualTo(before.get(next++));
            }
            if (!line.startsWith("-")) {
                result.add(line.substring(1));
            }
        }
        result.addAll(before.subList(next, before.size()));
        assertThat(result).isEqualTo(after);
        assertThat(diff.added() - diff.removed()).isEqualTo(after.size() - before.size());
    }

    @Property(seed = "20270102", tries = 1_500)
    void grepFindsTheLinesThatTheJdkFinds(
            @ForAll("patterns") String pattern, @ForAll("lines") List<String> lines, @ForAll boolean ignoreCase)
            throws Exception {
        Files.writeString(folder.resolve("f"), joined(lines));
        Pattern oracle = Pattern.compile(pattern, ignoreCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0);
        long expected = lines.stream().filter(oracle.asPredicate()).count();

        ToolOutput found = new DirectCalls(folder, SearchTools.all())
                .call("Grep", Map.of("pattern", pattern, "path", "f", "-i", ignoreCase, "output_mode", "count"));
        assertThat(found.text()).isEqualTo(expected == 0 ? "No matches." : "f:" + expected);
    }

    @Provide
    Arbitrary<String> charsets() {
        return Arbitraries.of("UTF-8", "UTF-8 marked", "UTF-16LE marked", "UTF-16BE marked", "windows-1252");
    }

    @Provide
    Arbitrary<String> texts() {
        return made(Arbitraries.of("a", "b", " ", "\t", "\n", "\r\n", "\rx", "é", "™", "$1", "\\"), 20);
    }

    @Provide
    Arbitrary<List<String>> lines() {
        return made(Arbitraries.of("a", "b", "A", "é", "É", ".", "|"), 3).list().ofMaxSize(40);
    }

    @Provide
    Arbitrary<String> patterns() {
        return made(
                Arbitraries.of(
                        "a",
                        "b",
                        "B",
                        "é",
                        ".",
                        "\\.",
                        "\\|",
                        "|",
                        "a?",
                        "b*",
                        "a+",
                        "b{0,2}",
                        "a{2}",
                        "(a|b)",
                        "(?:ab)?",
                        "(a|)",
                        "a+?",
                        "(a.){2,}",
                        "\\w",
                        "[^b]{1,2}",
                        "[ab|]",
                        "[^a]",
                        "\\x61",
                        "(?i:a)",
                        "^",
                        "$",
                        "\\Qa|\\E"),
                4);
    }

    private static Arbitrary<String> made(Arbitrary<String> pieces, int most) {
        return pieces.list().ofMaxSize(most).map(list -> String.join("", list));
    }

    private static String joined(List<String> lines) {
        return lines.stream().map(line -> line + "\n").collect(joining());
    }

    private static String lf(String text) {
        return text.replace("\r\n", "\n");
    }
}

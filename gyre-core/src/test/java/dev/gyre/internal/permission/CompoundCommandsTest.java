package dev.gyre.internal.permission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.internal.settings.Sandpit;
import dev.gyre.permission.Behavior;
import dev.gyre.permission.PermissionMode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** No way of putting commands together gets a denied one through. The denied one is {@code touch m}. */
class CompoundCommandsTest {
    private static final List<String> SPELLINGS = List.of(
            "touch m",
            "/usr/bin/touch m",
            "\\touch m",
            "'touch' m",
            "to\"uc\"h m",
            "A=1 touch m",
            "tou\\\nch m",
            "2>&1 touch m",
            "touch >/dev/null m",
            "timeout 5 touch m",
            "env -i A=1 nice -n 1 touch m",
            "command touch m",
            "echo m | xargs touch",
            "find . -exec touch m \\;",
            "t=touch; $t m",
            "{touch,m}",
            "$'touch' m",
            "exec touch m",
            "x=$ touch m");

    /** Each runs what replaces {@code @}; a {@code %} stands for the same, in single quotes. */
    private static final List<String> FRAMES = List.of(
            "true && @",
            "false || @",
            "echo a; @",
            "echo a\n@",
            "echo a | @",
            "echo a & @",
            "@ && echo é",
            "( @ )",
            "{ @; }",
            "! @",
            "time @",
            "echo $( @ )",
            "echo \"a $( @ )\"",
            "echo `@`",
            "cat <( @ )",
            "x=$( @ )",
            "echo ${x:-$( @ )}",
            "echo $(( $( @ ) ))",
            "cat <<< \"$( @ )\"",
            "cat <<E\n$( @ )\nE\ntrue",
            "cat <<'E' && eval %\ntext\nE\ntrue",
            "if @; then :; fi",
            "for i in 1; do @; done",
            "while @; do break; done",
            "case a in a) @;; esac",
            "f() { @; }; f",
            "[[ -n $( @ ) ]]",
            "[ -n \"$( @ )\" ]",
            "echo > \"$( @ )\"",
            "echo '#'; @",
            "echo \\ #; @",
            "true # note\n@",
            "sh -c %",
            "bash -ec %",
            "eval %",
            "trap % EXIT",
            "echo % | sh",
            "sh <<< %");

    private static final List<String> SCRAPS = List.of(
            " ", "\n", "\t", ";", "&", "|", "&&", "'", "\"", "\\", "\\\n", "`", "$(", "(", ")", "{", "}", "${x:-", "$",
            "#", " #", "<<E\n", "<<'E'\n", "\nE\n", "<<<", "2>&1", "echo ", "a", "=", "[", "]", "!", "é", "$x", "$'");

    private Path root;
    private Sandpit pit;
    private List<Court> courts;

    @BeforeProperty
    void create() throws IOException {
        root = Files.createTempDirectory("compound");
        pit = new Sandpit(root);
        courts = List.of(
                Court.of(pit, "Bash", "Bash(touch *)"),
                Court.of(pit, PermissionMode.BYPASS_PERMISSIONS, "", "", "Bash(touch *)"),
                Court.of(pit, "Bash(echo *) Bash(cat *) Bash(true *) Bash(find *)", ""));
    }

    @AfterProperty
    void delete() throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    @Property(seed = "20270102", tries = 3000)
    void noCompoundWithADeniedPartIsAllowed(@ForAll("compounds") String command) {
        assertThat(courts).noneMatch(court -> court.bash(command).behavior() == Behavior.ALLOW);
    }

    /** Damaged commands probe the places where parsers disagree, so Bash itself says what they do. */
    @Property(seed = "20270102", tries = 3000)
    void whatIsAllowedNeverRunsTheDeniedPartInBash(@ForAll("damaged") String command) throws Exception {
        if (courts.stream().anyMatch(court -> court.bash(command).behavior() == Behavior.ALLOW)) {
            assertThat(makesMarker(command)).isFalse();
        }
    }

    @Property(seed = "20270102", tries = 1)
    void bashDoesMakeTheMarkerWhenItRunsTheDeniedPart() throws Exception {
        assertThat(makesMarker("echo $( touch m )")).isTrue();
    }

    @Provide
    Arbitrary<String> compounds() {
        return nested(4);
    }

    @Provide
    Arbitrary<String> damaged() {
        Arbitrary<List<String>> scraps =
                Arbitraries.of(SCRAPS).list().ofMinSize(1).ofMaxSize(3);
        // Without paths and redirections to files, whatever comes of the damage stays in the temporary project.
        return Combinators.combine(nested(2).filter(text -> !text.contains("/")), scraps, Arbitraries.longs())
                .as((command, pieces, seed) -> {
                    Random places = new Random(seed);
                    StringBuilder text = new StringBuilder(command);
                    pieces.forEach(piece -> text.insert(places.nextInt(text.length() + 1), piece));
                    return text.toString();
                })
                .filter(text -> !text.contains("while") && !text.contains("f()")); // damage could make these endless
    }

    private static Arbitrary<String> nested(int depth) {
        return Combinators.combine(
                        Arbitraries.of(SPELLINGS), Arbitraries.of(FRAMES).list().ofMaxSize(depth))
                .as((spelling, frames) -> frames.stream().reduce(spelling, CompoundCommandsTest::frame));
    }

    private static String frame(String inner, String frame) {
        return frame.contains("@")
                ? frame.replace("@", inner)
                : frame.replace("%", "'" + inner.replace("'", "'\\''") + "'");
    }

    private boolean makesMarker(String command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("bash", "--norc", "-c", command)
                .directory(pit.project.toFile())
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(pit.workspace.environment());
        Process bash = builder.start();
        bash.getOutputStream().close();
        bash.getInputStream().transferTo(OutputStream.nullOutputStream()); // to the end of background jobs too
        bash.waitFor();
        return Files.deleteIfExists(pit.project.resolve("m"));
    }
}

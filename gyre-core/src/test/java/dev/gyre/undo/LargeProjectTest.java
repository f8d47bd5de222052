package dev.gyre.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.QueryEngine;
import dev.gyre.testkit.Answer;
import dev.gyre.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A project that is large enough for scans to look only where the system has reported a change. */
class LargeProjectTest extends UndoFixture {
    private static final List<String> COMMANDS = List.of(
            "echo more >> A/sub/f1",
            "echo new > A/sub/made",
            "rm -rf A",
            "rm -rf A; mkdir -p A/sub; echo again > A/sub/f1",
            "rm -rf B; mv A B",
            "mv A held; mv B A; mv held B",
            "rm -rf A; ln -s B A",
            "mkdir -p A/sub/x/y; echo deep >> A/sub/x/y/z",
            "chmod 700 A/sub",
            "for i in $(seq 600); do : > A/many$i; done; echo late >> A/sub/f2");

    record ByHand(String command) {}

    @BeforeEach
    void fill() {
        IntStream.range(0, 400).forEach(i -> project.write("d" + i % 4 + "/sub/f" + i / 4, "file " + i));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void undoesAnySeriesOfCommands(int seed) throws IOException {
        Random random = new Random(seed);
        Answer[] calls = Stream.generate(() -> bash(COMMANDS.get(random.nextInt(COMMANDS.size()))
                        .replace("A", "d" + random.nextInt(2))
                        .replace("B", "d" + (2 + random.nextInt(2)))))
                .limit(12)
                .toArray(Answer[]::new);
        Map<Path, String> original = everything();
        try (QueryEngine engine = engine().open()) {
            FileRewind rewind = undo(engine, turn(engine, calls));

            assertThat(rewind.conflicts()).isEmpty();
        }
        assertThat(everything()).isEqualTo(original);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "true",
                "mv d0 held; mv d1 d0; mv held d1",
                "rm -r d0; mkdir -p d0/sub",
                "for i in $(seq 600); do : > d0/sub/many$i; done"
            })
    void keepsWhatTheUserSavedBetweenCommands(String upheaval) {
        try (QueryEngine engine = engine().tools(user()).open()) {
            undo(
                    engine,
                    turn(
                            engine,
                            bash("touch first"),
                            bash("touch second"),
                            Answer.call("user", "command", upheaval),
                            bash("touch third"),
                            Answer.call("user", "command", "echo mine > d0/sub/f1"),
                            bash("echo gyre > d0/sub/f1")));
        }
        assertThat(contentOf("d0/sub/f1")).isEqualTo("mine\n");
    }

    @Test
    void followsAFolderThatStopsBeingIgnored() {
        project.write(".gitignore", "d0/\n");
        try (QueryEngine engine = engine().tools(user()).open()) {
            undo(
                    engine,
                    turn(
                            engine,
                            bash("touch first"),
                            bash("rm .gitignore"),
                            Answer.call("user", "command", "echo mine > d0/sub/f1"),
                            bash("echo gyre > d0/sub/f1")));
        }
        assertThat(contentOf("d0/sub/f1")).isEqualTo("mine\n");
    }

    @Test
    void findsAChangeThatTheSystemDoesNotReport(@TempDir Path elsewhere) throws IOException {
        Path link = Files.createLink(elsewhere.resolve("link"), project.path("d0/sub/f0"));
        try (QueryEngine engine = engine().open()) {
            undo(engine, turn(engine, bash("touch first"), bash("echo changed | tee " + link)));
        }
        assertThat(contentOf("d0/sub/f0")).isEqualTo("file 0");
    }

    /** Stands for a person who changes files in the middle of a turn: Gyre takes this tool to change nothing. */
    private Tool user() {
        return Tool.of("user", "Acts as the user", ByHand.class, input -> {
                    byHand(input.command());
                    return "saved";
                })
                .readOnly();
    }

    private Map<Path, String> everything() throws IOException {
        Map<Path, String> found = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(project.folder())) {
            for (Path path : paths.toList()) {
                found.put(
                        path,
                        Files.getPosixFilePermissions(path).stream().sorted().toList()
                                + (Files.isRegularFile(path) ? Files.readString(path) : ""));
            }
        }
        return found;
    }
}

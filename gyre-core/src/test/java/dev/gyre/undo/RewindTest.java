package dev.gyre.undo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.gyre.QueryEngine;
import dev.gyre.error.GyreException;
import dev.gyre.session.FileSessionStore;
import dev.gyre.testkit.Answer;
import dev.gyre.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RewindTest extends UndoFixture {
    @Test
    void undoesFileToolsSubagentsAndCommandsAfterARestartAndTellsTheModel() {
        project.write("a", "\uFEFFold\r\n");
        project.write("c", "old\n");
        project.write("d", "doomed\n");
        String session;
        String prompt;
        try (QueryEngine engine = engine().open()) {
            prompt = turn(
                    engine,
                    read("a"),
                    edit("a", "old", "new"),
                    write("deep/er/b", "b\n"),
                    Answer.call(
                            "Agent", "description", "Edit c", "prompt", "Edit c", "subagent_type", "general-purpose"),
                    read("c"),
                    edit("c", "old", "new"),
                    Answer.text("Edited c"),
                    bash("rm d"));
            session = engine.sessionId();
        }
        try (QueryEngine engine = engine().resume(session).open()) {
            FileRewind preview = preview(engine, prompt);
            assertThat(project.path("d")).doesNotExist();
            assertThat(preview.restored())
                    .extracting(FileChange::path, FileChange::kind, FileChange::inferred)
                    .containsExactly(
                            tuple(project.path("a"), FileChange.Kind.MODIFIED, false),
                            tuple(project.path("c"), FileChange.Kind.MODIFIED, false),
                            tuple(project.path("d"), FileChange.Kind.CREATED, true),
                            tuple(project.path("deep/er/b"), FileChange.Kind.DELETED, false));
            assertThat(List.of(preview.insertions(), preview.deletions())).containsExactly(3, 3);
            assertThat(undo(engine, prompt)).isEqualTo(preview);
        }
        assertThat(contentOf("a")).isEqualTo("\uFEFFold\r\n");
        assertThat(contentOf("c")).isEqualTo("old\n");
        assertThat(contentOf("d")).isEqualTo("doomed\n");
        assertThat(project.path("deep")).doesNotExist();

        try (QueryEngine engine = engine().resume(session).open()) {
            turn(engine);
            turn(engine);
        }
        assertThat(project.model().lastRequest().body().toString())
                .containsOnlyOnce("undid your changes")
                .contains("a, c, d, deep/er/b");
    }

    @Test
    void goesBackOneTurnAtATime() {
        project.write("a", "0");
        try (QueryEngine engine = engine().open()) {
            String first = turn(engine, bash("printf 1 > a"));
            String second = turn(engine, bash("printf 2 > a"), bash("printf 3 > a"));

            undo(engine, second);
            assertThat(contentOf("a")).isEqualTo("1");
            undo(engine, first);
            assertThat(contentOf("a")).isEqualTo("0");
            assertThat(undo(engine, first).restored()).isEmpty();
        }
    }

    @Test
    void rewindsTheConversationWithOrWithoutTheFiles() {
        try (QueryEngine engine = engine().open()) {
            String first = turn(engine, write("a", "FIRST"));
            String second = turn(engine, write("b", "SECOND"));

            engine.rewind(Rewind.to(second).conversationOnly());
            assertThat(project.path("b")).exists();
            assertThat(engine.checkpoints()).extracting(Checkpoint::undone).containsExactly(false, true);
            turn(engine);
            assertThat(project.model().lastRequest().body().toString())
                    .contains("FIRST")
                    .doesNotContain("SECOND");

            engine.rewind(Rewind.to(first));
            assertThat(project.folder()).isEmptyDirectory();
            assertThat(engine.messages()).isEmpty();
        }
    }

    @Test
    void keepsWhatTheUserChangedSinceUnlessForced() throws Exception {
        byHand("echo old > a; echo z > z; git init -q; git add a z");
        try (QueryEngine engine = engine().open()) {
            String prompt = edit(engine, "a", "old", "new");
            byHand("echo mine >> a; echo mine > z; git add z");
            byte[] index = Files.readAllBytes(project.path(".git/index"));

            FileRewind preview = preview(engine, prompt);
            assertThat(names(preview.conflicts())).containsExactly("a");
            assertThat(undo(engine, prompt)).isEqualTo(preview);
            assertThat(contentOf("a")).isEqualTo("new\nmine\n");

            force(engine, prompt);
            assertThat(contentOf("a")).isEqualTo("old\n");
            assertThat(contentOf("z")).isEqualTo("mine\n");
            assertThat(project.path(".git/index")).hasBinaryContent(index);
            assertThat(copiesOf("new\nmine\n")).as("what force replaced").hasSize(1);
        }
    }

    @Test
    void aUsersEditBetweenTwoCommandsIsNotGyres() {
        project.write("a", "0\n");
        try (QueryEngine engine = engine().open()) {
            String first = turn(engine, bash("echo 1 >> a"));
            project.write("a", "mine\n");
            project.write("z", "mine\n");
            turn(engine, bash("echo 2 >> a"));

            FileRewind rewind = undo(engine, first);
            assertThat(names(rewind.conflicts())).containsExactly("a");
            assertThat(rewind.restored()).isEmpty();
        }
        assertThat(contentOf("a") + contentOf("z")).isEqualTo("mine\n2\nmine\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMissingOrDamagedCopyIsAnErrorAndNeverCostsTheFile(boolean gone) throws IOException {
        project.write("a", "old\n");
        try (QueryEngine engine = engine().open()) {
            String prompt = turn(engine, read("a"), edit("a", "old", "new"), write("b", "b"));
            Path copy = copiesOf("old\n").getFirst();
            Files.writeString(copy, "");
            if (gone) {
                Files.delete(copy);
            }

            assertThat(preview(engine, prompt).missing()).containsExactly(project.path("a"));
            assertThatThrownBy(() -> undo(engine, prompt))
                    .isInstanceOf(GyreException.class)
                    .hasMessageContaining("missing for: a");
            assertThat(project.path("b")).exists();
            assertThat(force(engine, prompt).filesChanged()).containsExactly(project.path("b"));
        }
        assertThat(contentOf("a")).isEqualTo("new\n");
    }

    @Test
    void aFileThatAnotherConversationWroteDuringACommandIsAConflict() throws Exception {
        try (QueryEngine engine = engine().open();
                QueryEngine other = engine().open()) {
            CompletableFuture<String> prompt = CompletableFuture.supplyAsync(
                    () -> turn(engine, bash("touch began; until [ -f go ]; do sleep 0.02; done")));
            await().until(() -> Files.exists(project.path("began")));

            String theirs = turn(other, write("theirs", "x"));
            project.write("go", "");

            FileRewind rewind = undo(engine, prompt.get());
            assertThat(rewind.conflicts())
                    .containsExactly(
                            new Omission(project.path("theirs"), "also changed by session " + other.sessionId()));
            assertThat(project.path("began")).doesNotExist();
            assertThat(undo(other, theirs).filesChanged()).containsExactly(project.path("theirs"));
        }
    }

    @Test
    void aForkCanUndoWhatItsParentDid() {
        try (QueryEngine parent = engine().open()) {
            String prompt = turn(parent, write("a", "x"));
            try (QueryEngine fork = engine().resume(parent.sessionId()).fork().open()) {
                assertThat(undo(fork, prompt).filesChanged()).containsExactly(project.path("a"));
            }
        }
    }

    @Test
    void restoresModesLinksFoldersAndBinaryContent() throws Exception {
        byHand(
                "echo x > run; chmod 750 run; ln -s run link; mkdir empty dir; printf '\\000\\377' > dir/bin; echo f > file");
        try (QueryEngine engine = engine().open()) {
            undo(
                    engine,
                    turn(
                            engine,
                            bash(
                                    "chmod 644 run; ln -sf file link; rmdir empty; rm -r dir; echo f > dir; rm file; mkdir file; touch 'file/a b'")));
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(project.path("run"))))
                .isEqualTo("rwxr-x---");
        assertThat(Files.readSymbolicLink(project.path("link"))).hasToString("run");
        assertThat(project.path("empty")).isEmptyDirectory();
        assertThat(project.path("dir/bin")).hasBinaryContent(new byte[] {0, -1});
        assertThat(contentOf("file")).isEqualTo("f\n");
    }

    @Test
    void neverRestoresThroughAFolderThatHasBecomeALink(@TempDir Path elsewhere) throws IOException {
        project.write("dir/a", "old");
        try (QueryEngine engine = engine().open()) {
            String prompt = turn(engine, bash("rm -r dir"));
            Files.createSymbolicLink(project.path("dir"), elsewhere);

            assertThat(names(undo(engine, prompt).conflicts())).containsExactly("dir");
            assertThat(elsewhere).isEmptyDirectory();
            force(engine, prompt);
        }
        assertThat(elsewhere).isEmptyDirectory();
        assertThat(contentOf("dir/a")).isEqualTo("old");
    }

    @Test
    void aCreatedFolderStaysIfTheUserHasPutSomethingInIt() {
        try (QueryEngine engine = engine().open()) {
            String prompt = turn(engine, bash("mkdir new; touch new/a"));
            project.write("new/mine", "mine");
            force(engine, prompt);
        }
        assertThat(project.path("new/a")).doesNotExist();
        assertThat(project.path("new/mine")).exists();
    }

    @Test
    void seesAChangeThatKeepsSizeAndTime() throws Exception {
        byHand("printf 0 > a; touch -t 202001010000 a");
        try (QueryEngine engine = engine().open()) {
            turn(engine, bash("sleep 0.1; touch other"));
            undo(engine, turn(engine, bash("printf 1 > a; touch -t 202001010000 a")));
        }
        assertThat(contentOf("a")).isEqualTo("0");
    }

    @Test
    void coversWhatAHostToolChanges() {
        Tool tool = Tool.of(
                "Generate",
                "Writes a file",
                Nothing.class,
                nothing -> Files.writeString(project.path("made"), "x").toString());
        try (QueryEngine engine = engine().tools(tool).allow("Generate").open()) {
            assertThat(undo(engine, turn(engine, Answer.call("Generate"))).filesChanged())
                    .containsExactly(project.path("made"));
        }
    }

    @Test
    void whatAFormatterHookDoesToAnEditedFileIsUndoneWithTheEdit() {
        project.write("a", "old\n");
        String hook = """
    {"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "echo formatted >> a"}]}]}}""";
        try (QueryEngine engine = engine().settings(hook).open()) {
            String prompt = edit(engine, "a", "old", "new");
            assertThat(contentOf("a")).isEqualTo("new\nformatted\n");
            undo(engine, prompt);
        }
        assertThat(contentOf("a")).isEqualTo("old\n");
    }

    @Test
    void worksWithoutPersistence() {
        project.write("a", "old");
        try (QueryEngine engine = engine().persistSession(false).open()) {
            undo(engine, turn(engine, bash("rm a")));
        }
        assertThat(contentOf("a")).isEqualTo("old");
        assertThat(project.gyre().home().resolve("checkpoints")).doesNotExist();
    }

    @Test
    void anUnknownMessageIsAnError() {
        try (QueryEngine engine = engine().open()) {
            assertThatThrownBy(() -> undo(engine, "nope"))
                    .isInstanceOf(GyreException.class)
                    .hasMessageContaining("nope");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 50})
    void afterACrashInACommandItsFilesAreConflictsThatForceRestores(int otherFiles) throws IOException {
        IntStream.range(0, otherFiles).forEach(i -> project.write("other/" + i, "x"));
        project.write("a", "0");
        String session;
        String prompt;
        try (QueryEngine engine = engine().open()) {
            turn(engine, bash("printf 1 > a"));
            prompt = turn(engine, bash("rm a; touch b"));
            session = engine.sessionId();
        }
        crashBeforeLastReport(session);

        try (QueryEngine engine = engine().resume(session).open()) {
            assertThat(names(undo(engine, prompt).conflicts())).containsExactly("a", "b");
            force(engine, prompt);
        }
        assertThat(contentOf("a")).isEqualTo("1");
        assertThat(project.path("b")).doesNotExist();
    }

    @Test
    void aRewindThatACrashCutShortCanBeRunAgain() throws IOException {
        project.write("a", "old");
        String session;
        String prompt;
        try (QueryEngine engine = engine().open()) {
            prompt = edit(engine, "a", "old", "new");
            undo(engine, prompt);
            session = engine.sessionId();
        }
        crashBeforeLastReport(session);
        project.write("a", "new");

        try (QueryEngine engine = engine().resume(session).open()) {
            assertThat(undo(engine, prompt).filesChanged()).containsExactly(project.path("a"));
        }
    }

    @Test
    void aTreeLargeEnoughForSeveralThreadsIsRestoredExactly() {
        IntStream.range(0, 1_200).forEach(i -> project.write("d" + i % 7 + "/f" + i, "file " + i));
        try (QueryEngine engine = engine().open()) {
            FileRewind rewind = undo(engine, turn(engine, bash("echo x > d1/f1; mv d2 moved"), bash("rm d3/f3")));

            assertThat(rewind.conflicts()).isEmpty();
        }
        assertThat(project.path("moved")).doesNotExist();
        assertThat(IntStream.range(0, 1_200))
                .allMatch(i -> contentOf("d" + i % 7 + "/f" + i).equals("file " + i));
    }

    private void crashBeforeLastReport(String session) throws IOException {
        Path journal = new FileSessionStore(project.gyre().home()).journalFile(session);
        List<String> lines = Files.readAllLines(journal);
        int report = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).contains("files_changed"))
                .max()
                .orElseThrow();
        Files.write(journal, lines.subList(0, report));
    }

    record Nothing() {}
}

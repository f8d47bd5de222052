package dev.gyre.undo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gyre.QueryEngine;
import dev.gyre.permission.Decision;
import dev.gyre.session.Blobs;
import dev.gyre.session.FileSessionStore;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoverageTest extends UndoFixture {
    @Test
    void namesWhatItDoesNotCoverAndCopiesNoneOfIt(@TempDir Path elsewhere) throws Exception {
        project.write(".gitignore", "*.log\nbuild/\n");
        project.write("x.log", "IGNORED");
        project.write("build/deep/out", "IGNORED");
        project.write("secret", "SECRET");
        project.write("big", "B".repeat(101));
        byHand("git init -q; echo 'echo more >> secret' > script");
        try (QueryEngine engine = engine().deny("Read(./secret)")
                .permissionCallback(request -> Decision.allow())
                .settings("{\"checkpoints\":{\"maxFileBytes\":100}}")
                .open()) {
            FileRewind rewind = undo(
                    engine,
                    turn(
                            engine,
                            bash("sh script; echo more | tee -a x.log build/deep/out big "
                                    + elsewhere.resolve("out"))));

            assertThat(rewind.restored()).isEmpty();
            assertThat(rewind.notCovered())
                    .extracting(Omission::path)
                    .containsExactlyInAnyOrder(
                            project.path(".git"),
                            project.path("x.log"),
                            project.path("build"),
                            project.path("secret"),
                            project.path("big"),
                            elsewhere.resolve("out"));
        }
        assertThat(copiesOf("SECRET")).isEmpty();
        assertThat(copiesOf("IGNORED")).isEmpty();
    }

    @Test
    void aFileThatStopsBeingIgnoredIsNotTakenForNew() {
        project.write(".gitignore", "data/\nkeep\n");
        project.write("data/precious", "x");
        project.write("keep", "x");
        try (QueryEngine engine = engine().open()) {
            FileRewind rewind = force(engine, turn(engine, bash(": > .gitignore")));

            assertThat(rewind.filesChanged()).containsExactly(project.path(".gitignore"));
        }
        assertThat(project.path("data/precious")).exists();
        assertThat(project.path("keep")).exists();
    }

    @Test
    void theFileToolsCoverIgnoredFilesButNotOutsideOnes(@TempDir Path elsewhere) throws IOException {
        project.write(".gitignore", "*.log\n");
        Path outside = elsewhere.toRealPath().resolve("out");
        try (QueryEngine engine = engine().directories(elsewhere).open()) {
            FileRewind rewind = undo(
                    engine,
                    turn(engine, write("x.log", "x"), Answer.call("Write", "file_path", outside, "content", "x")));

            assertThat(rewind.filesChanged()).containsExactly(project.path("x.log"));
            assertThat(rewind.notCovered()).containsExactly(new Omission(outside, "outside the project"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"maxFiles", "maxProjectBytes"})
    void aProjectOverALimitIsNotCopiedAndTheFileToolsStayCovered(String limit) throws IOException {
        IntStream.range(0, 10).forEach(i -> project.write("f" + i, "BULK"));
        try (QueryEngine engine =
                engine().settings("{\"checkpoints\":{\"" + limit + "\":5}}").open()) {
            FileRewind rewind = undo(engine, turn(engine, bash("rm f0"), write("a", "x")));

            assertThat(rewind.filesChanged()).containsExactly(project.path("a"));
            assertThat(rewind.notCovered())
                    .singleElement()
                    .extracting(Omission::reason)
                    .asString()
                    .contains(limit);
        }
        assertThat(copiesOf("BULK")).isEmpty();
    }

    @Test
    void theHomeFolderIsNeverScanned() throws IOException {
        Files.writeString(project.home().resolve("diary"), "PRIVATE");
        try (QueryEngine engine =
                project.gyre().engine(project.home()).allow("Bash").open()) {
            assertThat(preview(engine, turn(engine, bash("touch a"))).notCovered())
                    .singleElement()
                    .extracting(Omission::reason)
                    .asString()
                    .contains("home folder");
        }
        assertThat(copiesOf("PRIVATE")).isEmpty();
    }

    @Test
    void equalContentIsStoredOnceAndAnExpiredCopyIsMadeAgain() throws IOException {
        IntStream.range(0, 50).forEach(i -> project.write("f" + i, "SAME"));
        try (QueryEngine engine = engine().open()) {
            turn(engine, bash("sleep 0.1; touch a"));
        }
        assertThat(copiesOf("SAME")).hasSize(1);
        Files.delete(copiesOf("SAME").getFirst());

        try (QueryEngine engine = engine().open()) {
            undo(engine, turn(engine, bash("rm f*")));
        }
        assertThat(contentOf("f49")).isEqualTo("SAME");
    }

    @Test
    void callsThatOnlyReadLeaveNoRecord() {
        project.write("a", "x");
        try (QueryEngine engine = engine().open()) {
            turn(engine, read("a"), bash("cat a"));

            assertThat(new FileSessionStore(project.gyre().home()).journalFile(engine.sessionId()))
                    .content()
                    .doesNotContain("\"fact\"");
        }
    }

    @Test
    void theFirstScanAndThePruningHappenWhileTheModelAnswers() throws Exception {
        project.write("a", "EARLY");
        Blobs contents = project.gyre().store().contents();
        contents.put("expired", InputStream.nullInputStream());
        Path expired = contents.folder().orElseThrow().resolve("expired");
        assertThat(expired.toFile().setLastModified(0)).isTrue();
        CountDownLatch answer = new CountDownLatch(1);
        try (QueryEngine engine = engine().open()) {
            CompletableFuture<String> turn = CompletableFuture.supplyAsync(
                    () -> turn(engine, Answer.of(Part.waitFor(answer), Part.call("Glob", "pattern", "*"))));
            await().until(() -> Files.notExists(expired));
            answer.countDown();
            turn.get();
        }
        assertThat(copiesOf("EARLY")).hasSize(1);
    }

    @Test
    void canBeTurnedOff() throws IOException {
        project.write("a", "UNSAVED");
        try (QueryEngine engine =
                engine().settings("{\"checkpoints\":{\"enabled\":false}}").open()) {
            String prompt = turn(engine, bash("rm a"));

            assertThatThrownBy(() -> undo(engine, prompt)).hasMessageContaining("checkpoints.enabled");
        }
        assertThat(copiesOf("UNSAVED")).isEmpty();
    }
}

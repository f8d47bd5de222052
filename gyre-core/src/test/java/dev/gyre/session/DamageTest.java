package dev.gyre.session;

import static dev.gyre.testkit.Answer.call;
import static dev.gyre.testkit.Answer.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.QueryEngine;
import dev.gyre.event.Result;
import dev.gyre.message.Message;
import dev.gyre.permission.Decision;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import dev.gyre.transcript.SessionDetails;
import dev.gyre.undo.Checkpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Journals as a crash or a bad disk leaves them. The server refuses any request that the API would. */
class DamageTest {
    @RegisterExtension
    final Project project = new Project();

    @Test
    void aJournalCutAnywhereResumesAndRunsNothingAgain() throws IOException {
        byte[] whole = Files.readAllBytes(journal(eventfulSession()));
        Random random = new Random(4);
        List<Integer> cuts = new ArrayList<>(List.of(0));
        for (int start = 0, end = 0; end < whole.length; end++) {
            if (whole[end] == '\n') {
                cuts.addAll(List.of(random.nextInt(start + 1, end), end, end + 1));
                start = end + 1;
            }
        }

        for (int cut : cuts) {
            String id = stored("cut-" + cut, Arrays.copyOf(whole, cut));
            assertThat(project.engine().allow("Bash").resume(id).ask("AFTER").text())
                    .as(id)
                    .isEqualTo("done");
            assertThat(project.engine().resume(id).ask("Again").text()).as(id).isEqualTo("done");
            assertThat(project.model().lastRequest().contains("AFTER")).as(id).isTrue();
        }
        assertThat(cuts).hasSizeGreaterThan(60);
        assertThat(project.path("log")).content().isEqualTo("1\n2\n");
    }

    @Test
    void anyOneLineCanBeGarbage() throws IOException {
        List<String> lines = Files.readAllLines(journal(eventfulSession()));

        for (int line = 0; line < lines.size(); line++) {
            List<String> damaged = new ArrayList<>(lines);
            damaged.set(line, "\0\0garbage");
            String id = stored("line-" + line, String.join("\n", damaged).getBytes(UTF_8));
            assertThat(project.engine().allow("Bash").resume(id).ask("AFTER").text())
                    .as(lines.get(line))
                    .isEqualTo("done");
        }
        assertThat(project.model().violations()).isEmpty();
        assertThat(project.path("log")).content().isEqualTo("1\n2\n");
    }

    @Test
    void damageCostsItsOwnLinesAloneAndIsNamed() throws IOException {
        List<Message> history = IntStream.range(0, 200)
                .mapToObj(i -> i % 2 == 0 ? Message.user("<" + i + ">") : Message.assistant("<" + i + ">"))
                .toList();
        String id = project.engine().initialMessages(history).ask("LAST").sessionId();
        List<String> lines = new ArrayList<>(Files.readAllLines(journal(id)));
        String lost = lines.set(49, "garbage");
        lines.add(lines.removeLast().substring(0, 20));
        Files.writeString(journal(id), String.join("\n", lines));

        Result resumed = project.engine().resume(id).ask("NEW");
        project.engine().resume(id).ask("Again");

        assertThat(resumed.diagnostics()).anyMatch(warning -> warning.contains("50, " + lines.size()));
        Request last = project.model().lastRequest();
        assertThat(history)
                .filteredOn(message -> !last.contains(message.text()))
                .singleElement()
                .matches(message -> lost.contains(message.text()));
        assertThat(last.body().toString()).contains("LAST", "NEW");
    }

    @Test
    void aQuestionLeftOpenByACrashCanStillBeAnswered() {
        project.model().reply(call("Bash", "command", "echo x >> log"));
        project.engine()
                .sessionId("asked")
                .permissionCallback(request -> {
                    stored("crashed", Files.readAllBytes(journal("asked")));
                    return Decision.deny("No");
                })
                .ask("Log it");

        try (QueryEngine engine = project.engine().resume("crashed").open()) {
            assertThat(engine.resumeTurn(Decision.allow()).result().text()).isEqualTo("done");
        }
        assertThat(project.path("log")).content().isEqualTo("x\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void opensTheSampleOfVersionOne(boolean savedOnWindows) throws IOException {
        String sample = Files.readString(Path.of("src/test/resources/sessions/version-1.jsonl"));
        String id =
                stored("sample", (savedOnWindows ? "\uFEFF" + sample.replace("\n", "\r\n") : sample).getBytes(UTF_8));

        SessionDetails details = project.gyre().sessions().show(id);
        assertThat(details.damagedLines()).isEmpty();
        assertThat(details.bill().usd().orElseThrow()).isPositive();
        assertThat(details.checkpoints()).extracting(Checkpoint::undone).containsExactly(false, true, false);
        assertThat(project.gyre().sessions().changes(id).getFirst().files()).hasSize(2);
        assertThat(project.engine().resume(id).ask("And now?").text()).isEqualTo("done");
        assertThat(project.model().lastRequest().body().toString())
                .contains("Fix the greeting", "Thank you")
                .doesNotContain("Never mind");
    }

    @Test
    void refusesANewerFormatAndLeavesItAsItIs() {
        byte[] newer = "{\"type\":\"started\",\"version\":99,\"session_id\":\"newer\",\"folder\":\"/p\",\"time\":0}\n"
                .getBytes(UTF_8);
        String id = stored("newer", newer);

        assertThatThrownBy(() -> project.engine().resume(id).open()).hasMessageContaining("newer Gyre");
        assertThat(journal(id)).hasBinaryContent(newer);
    }

    private String eventfulSession() {
        project.write("a", "old");
        project.model()
                .reply(
                        Answer.of(
                                Part.thinking("Hm"),
                                Part.text("Looking é😀"),
                                Part.call("Read", "file_path", project.path("a")),
                                Part.call("Bash", "command", "echo 1 >> log"),
                                Part.call("Nonesuch")),
                        Answer.of(
                                Part.redactedThinking("x"),
                                Part.call(
                                        "Edit",
                                        "file_path",
                                        project.path("a"),
                                        "old_string",
                                        "old",
                                        "new_string",
                                        "new")),
                        Answer.of(Part.thinking(""), Part.text("Edited")),
                        call("Bash", "command", "echo 2 >> log"),
                        text("Logged"));
        try (QueryEngine engine =
                project.engine().permissionCallback(request -> Decision.allow()).open()) {
            engine.submitMessage("First").result();
            assertThat(engine.submitMessage("Second").result().text()).isEqualTo("Logged");
            return engine.sessionId();
        }
    }

    private String stored(String id, byte[] content) {
        project.gyre().store().create(id, project.folder()).close();
        try {
            Files.write(journal(id), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return id;
    }

    private Path journal(String id) {
        return new FileSessionStore(project.gyre().home()).journalFile(id);
    }
}

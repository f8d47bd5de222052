package dev.gyre.undo;

import static dev.gyre.testkit.Answer.call;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.message.Prompt;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A project, and short ways to make the model change it. */
abstract class UndoFixture {
    @RegisterExtension
    final Project project = new Project();

    EngineBuilder engine() {
        return project.engine().allow("Edit", "Write", "Bash");
    }

    /** Runs a turn in which the model makes these calls, and returns the id of its prompt. */
    String turn(QueryEngine engine, Answer... calls) {
        Prompt prompt = Prompt.of("Change things");
        project.model().reply(calls);
        assertThat(engine.submitMessage(prompt).result().text()).isEqualTo("done");
        return prompt.id();
    }

    String edit(QueryEngine engine, String name, String from, String to) {
        return turn(engine, read(name), edit(name, from, to));
    }

    Answer read(String name) {
        return call("Read", "file_path", project.path(name));
    }

    Answer edit(String name, String from, String to) {
        return call("Edit", "file_path", project.path(name), "old_string", from, "new_string", to);
    }

    Answer write(String name, String content) {
        return call("Write", "file_path", project.path(name), "content", content);
    }

    static Answer bash(String command) {
        return call("Bash", "command", command);
    }

    /** Runs a command as the user would. */
    void byHand(String command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-ec", command)
                .directory(project.folder().toFile());
        builder.environment().put("HOME", project.home().toString());
        assertThat(builder.start().waitFor()).isZero();
    }

    String contentOf(String name) {
        try {
            return Files.readString(project.path(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Finds the saved copies that have this content. */
    List<Path> copiesOf(String content) throws IOException {
        List<Path> copies = new ArrayList<>();
        for (Path copy :
                PrivateFiles.list(project.gyre().store().contents().folder().orElseThrow())) {
            if (Arrays.equals(Files.readAllBytes(copy), content.getBytes(UTF_8))) {
                copies.add(copy);
            }
        }
        return copies;
    }

    List<String> names(List<Omission> omissions) {
        return omissions.stream()
                .map(omission -> project.folder().relativize(omission.path()).toString())
                .toList();
    }

    static FileRewind undo(QueryEngine engine, String prompt) {
        return engine.rewind(Rewind.to(prompt).filesOnly());
    }

    static FileRewind force(QueryEngine engine, String prompt) {
        return engine.rewind(Rewind.to(prompt).filesOnly().forced());
    }

    static FileRewind preview(QueryEngine engine, String prompt) {
        return engine.rewind(Rewind.to(prompt).filesOnly().preview());
    }
}

package dev.gyre.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntryTest {
    private static final String NOISE = "for i in $(seq 300); do echo \"[INFO] Compiling module $i\"; done\n";

    @RegisterExtension
    final Project project = new Project();

    @Test
    void aBuildLogIsFoldedAroundItsWarningsAndStaysReadable() {
        project.write(
                "build.sh",
                NOISE + "echo '[INFO] Compiling module X failed once'; echo '[WARNING] old API'\n" + NOISE
                        + "echo BUILD OK");
        Answer build = Answer.call("Bash", "command", "cd . && sh build.sh");
        project.model().reply(build);
        try (QueryEngine engine = project.engine().allow("Bash").open()) {
            assertThat(Work.layers(Project.events(engine.submitMessage("Build"))))
                    .containsExactly("fold");
            String folded = project.resultOf(build).text();
            assertThat(folded)
                    .contains("module 1\n", "X failed once", "[WARNING] old API", "298 similar lines")
                    .endsWith("BUILD OK")
                    .hasSizeLessThan(800);

            Answer whole = Work.follow(folded);
            project.model().reply(whole);
            engine.submitMessage("Show it all").result();
            assertThat(project.resultOf(whole).text().lines()).hasSize(603);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sh build.sh 1",
                "sh build.sh 1 || true",
                "sh build.sh 0 | cat",
                "sh list.sh",
                "sh list.sh && sh build.sh 0",
                "sh build.sh 0 --dry-run"
            })
    void failuresAndListingsArriveWhole(String command) {
        project.write("build.sh", NOISE + "exit $1");
        project.write("list.sh", NOISE);
        Answer call = Answer.call("Bash", "command", command);

        List<Event> events = project.play(project.engine().allow("Bash"), call);

        assertThat(Work.layers(events)).isEmpty();
        assertThat(project.resultOf(call).text()).contains("module 150\n");
    }

    @Test
    void theLargestResultsOfOneReplyGoToAFile() {
        Part.Call small = Part.call(
                "Read", "file_path", project.write("small", Work.prose(9, 100)).toString());
        List<Part.Call> large = IntStream.range(0, 8)
                .mapToObj(id -> Part.call(
                        "Read",
                        "file_path",
                        project.write("f" + id, Work.prose(id, id < 3 ? 200 : 400))
                                .toString()))
                .toList();
        project.model()
                .reply(Answer.of(Stream.concat(large.stream(), Stream.of(small)).toArray(Part[]::new)));
        try (QueryEngine engine = Work.withWindow(project, 40_000).open()) {
            assertThat(Work.layers(Project.events(engine.submitMessage("Read"))))
                    .containsExactly("spill");
            assertThat(project.model().requestCount()).isEqualTo(2);
            assertThat(project.model().lastRequest().resultOf(small).text()).contains("Note 9.99:");
            String spilled =
                    project.model().lastRequest().resultOf(large.get(3)).text();
            assertThat(spilled).contains("Note 3.0:").hasSizeLessThan(1_000);

            Answer archived = Work.follow(spilled);
            Answer again = Answer.call("Read", "file_path", "f4");
            project.model().reply(archived, again);
            engine.submitMessage("Go on").result();
            assertThat(project.resultOf(archived).text())
                    .contains("Note 3.0:", "Note 3.399:")
                    .doesNotContain("Note 2.", "Note 4.");
            assertThat(project.resultOf(again).text()).contains("Note 4.399:");
        }
    }

    @Test
    void foldingAndTheNoteForARepeatedReadCanBeTurnedOff() {
        project.write("build.sh", NOISE);
        Answer build = Answer.call("Bash", "command", "sh build.sh");
        Answer again = Answer.call("Read", "file_path", "n0.txt");

        project.play(
                project.engine().allow("Bash").settings("{\"compaction\":{\"fold\":false,\"dedupe\":false}}"),
                build,
                Work.read(project, 0, 50),
                again);

        assertThat(project.resultOf(build).text()).contains("module 150\n");
        assertThat(project.resultOf(again).text()).contains("Note 0.49:");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"compactionThreshold\":90}",
                "{\"compaction\":false}",
                "{\"compaction\":{\"mikro\":false}}",
                "{\"compaction\":{\"micro\":\"no\"}}",
                "{\"compaction\":{\"stake\":-1}}"
            })
    void aBadSettingIsRefusedByName(String settings) {
        Result result = Project.result(project.play(project.engine().settings(settings)));

        assertThat(result.isError()).isTrue();
        assertThat(result.toString()).contains("setting compaction");
        assertThat(project.model().requestCount()).isZero();
    }
}

package dev.gyre.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrimTest {
    private static final String ALL_OFF =
            "{\"compaction\":{\"fold\":false,\"dedupe\":false,\"spill\":false,\"micro\":false,\"collapse\":false}}";

    @RegisterExtension
    final Project project = new Project();

    @Test
    void oldResultsBecomeStubsThatLeadToTheirText() {
        Answer[] reads = Work.reads(project, 12, 200);
        project.model().reply(reads);
        try (QueryEngine engine = Work.withWindow(project, 40_000).open()) {
            List<Event> events = Project.events(engine.submitMessage("Read"));

            assertThat(Project.only(Event.Compacted.class, events))
                    .singleElement()
                    .satisfies(event -> {
                        assertThat(event.layer()).isEqualTo("micro");
                        assertThat(event.boundary()).isFalse();
                        assertThat(event.tokensAfter()).isLessThan(event.tokensBefore() / 2);
                    });
            assertThat(project.resultOf(reads[11]).text()).contains("Note 11.199:");
            assertThat(engine.messages())
                    .anyMatch(message -> message.meta() && message.text().contains("thought 6"));

            Answer archived = Work.follow(project.resultOf(reads[1]).text());
            Answer again = Answer.call("Read", "file_path", "n0.txt");
            project.model().reply(archived, again);
            engine.submitMessage("Go on").result();
            List<String> results = project.model().requests().stream()
                    .flatMap(request -> request.results().sequencedValues().reversed().stream()
                            .limit(1))
                    .map(result -> result.text())
                    .toList();
            assertThat(results.get(results.size() - 2))
                    .contains("Note 1.0:", "Note 1.199:")
                    .doesNotContain("Note 0.", "Note 2.");
            assertThat(results.getLast()).contains("Note 0.199:");
        }
    }

    @Test
    void theFileInUseAndAFoldersInstructionsStay() {
        project.write("sub/CLAUDE.md", "RULE-OF-SUB");
        project.model()
                .reply(Answer.call(
                        "Read",
                        "file_path",
                        project.write("sub/a.txt", Work.prose(50, 200)).toString()));
        Answer inUse = Answer.call(
                "Read",
                "file_path",
                project.write("main.txt", Work.prose(60, 200)).toString());
        project.model().reply(inUse);
        for (int id = 0; id < 14; id++) {
            project.model()
                    .reply(
                            Work.read(project, id, 200),
                            Answer.call(
                                    "Edit",
                                    "file_path",
                                    project.path("main.txt").toString(),
                                    "old_string",
                                    "Note 60." + id + ":",
                                    "new_string",
                                    "Seen:"));
        }

        List<Event> events = project.play(Work.withWindow(project, 50_000).allow("Edit"));

        assertThat(Work.layers(events)).contains("micro").doesNotContain("summary");
        assertThat(project.resultOf(inUse).text()).contains("Note 60.199:");
        assertThat(project.model().lastRequest().body().toString())
                .contains("RULE-OF-SUB")
                .doesNotContain("Note 50.199:");
    }

    @Test
    void finishedStepsCollapseIntoARecordAndTheProseStays() {
        for (int id = 0; id < 24; id++) {
            project.model()
                    .reply(Answer.of(
                            Part.thinking("thought " + id),
                            Part.text("Finding " + id + "."),
                            Part.call("Write", "file_path", "w" + id + ".txt", "content", Work.prose(id, 200))));
        }
        try (QueryEngine engine =
                Work.withWindow(project, 40_000).allow("Write", "Edit").open()) {
            List<Event> events = Project.events(engine.submitMessage("Write them all"));

            Work.assertCompleted(events);
            assertThat(Work.layers(events)).containsOnly("collapse").hasSizeGreaterThan(2);
            String sent = project.model().lastRequest().body().toString();
            assertThat(sent)
                    .contains("Write them all", "Finding 0.", "Finding 9.", "- Write w0.txt")
                    .doesNotContain("Note 0.1:");
            assertThat(sent.split("<context-thinking>")).hasSize(2);
        }
    }

    @Test
    void aResumeSendsWhatTheRewritesLeft() {
        EngineBuilder builder = Work.withWindow(project, 40_000);
        List<Event> events = project.play(builder, Work.reads(project, 12, 200));
        int lastSize = project.model().lastRequest().tokens().total();

        project.play(builder.resume(Project.result(events).sessionId()));

        assertThat(Work.layers(events)).contains("micro");
        assertThat(project.model().lastRequest().tokens().read()).isEqualTo(lastSize);
    }

    @Test
    void atNoPointIsTheBillHigherThanWithTheLayersOff() {
        List<Double> with = runningBill("{}");
        List<Double> without = runningBill(ALL_OFF);

        for (int request = 0; request < with.size(); request++) {
            assertThat(with.get(request))
                    .as("after request %d", request)
                    .isLessThanOrEqualTo(without.get(request) + 50);
        }
        assertThat(with.getLast()).isLessThan(without.getLast() * 0.8);
    }

    @Test
    void withNothingSavedNoTrimIsRiskedUnlessThereIsAStake() {
        EngineBuilder builder = project.engine().settings("{\"compaction\":{\"keepTokens\":5000}}");

        assertThat(Work.layers(project.play(builder, Work.reads(project, 10, 300))))
                .isEmpty();
        assertThat(Work.layers(project.play(
                        builder.settings("{\"compaction\":{\"stake\":0.5}}"), Work.reads(project, 10, 300))))
                .containsExactly("micro");
    }

    @ParameterizedTest
    @CsvSource({"4, 0", "7, 1"})
    void aTrimIsFreeOnceTheCacheHasExpired(int minutesAway, int trims) {
        EngineBuilder builder = project.engine().settings("{\"compaction\":{\"keepTokens\":5000}}");
        String session = Project.result(project.play(builder, Work.reads(project, 10, 300)))
                .sessionId();

        List<Event> later = project.play(builder.resume(session)
                .clock(Clock.offset(Clock.system(ZoneId.systemDefault()), Duration.ofMinutes(minutesAway))));

        assertThat(Work.layers(later)).hasSize(trims);
    }

    /** Builds a few times, which saves, and then only reads, which spends the savings on trims. */
    private List<Double> runningBill(String settings) {
        try (Project run = Project.open()) {
            run.write("build.sh", "for i in $(seq 600); do echo \"[INFO] Compiling module $i of many\"; done");
            for (int build = 0; build < 4; build++) {
                run.model().reply(Answer.call("Bash", "command", "sh build.sh"));
            }
            List<Event> events = run.play(
                    run.engine()
                            .allow("Bash")
                            .settings("{\"compaction\":{\"keepTokens\":8000}}")
                            .settings(settings),
                    Work.reads(run, 40, 200));
            assertThat(Work.layers(events).contains("micro")).isEqualTo(!settings.equals(ALL_OFF));
            List<Double> totals = new ArrayList<>();
            for (Request request : run.model().requests()) {
                totals.add((totals.isEmpty() ? 0 : totals.getLast())
                        + request.tokens().billed());
            }
            return totals;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

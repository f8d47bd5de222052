package dev.gyre.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Request;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OverflowTest {
    @RegisterExtension
    final Project project = new Project();

    @Test
    void theRealWindowIsLearnedFromOneRefusal() {
        project.model().window(30_000).replyToSummariesWith(Answer.text(Work.SUMMARY));

        List<Event> events = project.play(project.engine(), Work.talk(40, 150));

        Work.assertCompleted(events);
        assertThat(project.model().requests())
                .filteredOn(request -> request.tokens().total() > 30_000)
                .hasSize(1);
        assertThat(Work.layers(events)).containsOnly("summary");
    }

    @Test
    void aHistoryFarOverTheWindowIsSummarisedInParts() {
        project.model().reply(Work.talk(12, 400)).replyToSummariesWith(Answer.text(Work.SUMMARY));
        try (QueryEngine engine = project.engine().open()) {
            engine.submitMessage("Talk").result();
            project.model().window(25_000);

            Work.assertCompleted(Project.events(engine.submitMessage("LAST-WISH")));

            List<Request> parts = Work.summaryRequests(project);
            assertThat(parts)
                    .hasSizeBetween(3, 8)
                    .allMatch(request -> request.tokens().total() <= 25_000);
            assertThat(parts.getFirst().contains("Note 0.1:")).isTrue();
            assertThat(parts.getLast().body().toString()).contains(Work.SUMMARY, "Note 11.399:");
            assertThat(project.model().lastRequest().body().toString()).contains(Work.SUMMARY, "LAST-WISH");
        }
    }

    @Test
    void aSummaryRequestThatIsItselfRefusedIsMadeSmaller() {
        project.model().reply(Work.talk(12, 200)).replyToSummariesWith(Answer.text(Work.SUMMARY));
        try (QueryEngine engine = project.engine().open()) {
            engine.submitMessage("Talk").result();
            project.model().window(15_000);

            assertThat(Work.layers(Project.events(engine.submitMessage("/compact"))))
                    .containsExactly("summary");

            assertThat(Work.summaryRequests(project).getFirst().tokens().total())
                    .isGreaterThan(15_000);
            Work.assertCompleted(Project.events(engine.submitMessage("Go on")));
        }
    }

    @Test
    void aRefusalWithoutFiguresIsRecoveredFrom() {
        project.model().replyToSummariesWith(Answer.text(Work.SUMMARY)).reply(Work.talk(10, 150));

        List<Event> events = project.play(
                project.engine(), Answer.error(413, "request_too_large", "Request exceeds the maximum size"));

        Work.assertCompleted(events);
        assertThat(Work.layers(events)).containsExactly("summary");
    }

    @Test
    void aFixedPromptAboveTheThresholdCausesNoSummaries() {
        List<Event> events = project.play(
                Work.withWindow(project, 40_000).appendSystemPrompt(Work.prose(99, 2_200)), Work.talk(20, 60));

        Work.assertCompleted(events);
        assertThat(project.model().requests().getFirst().tokens().total()).isGreaterThan(27_000);
        assertThat(Work.summaryRequests(project)).isEmpty();
    }

    @Test
    void aFixedPromptAboveTheWindowIsNamed() {
        Result result = Project.result(
                project.play(Work.withWindow(project, 20_000).appendSystemPrompt(Work.prose(99, 2_200))));

        assertThat(result.reason()).isEqualTo(Result.Reason.PROMPT_TOO_LONG);
        assertThat(result.toString()).contains("Shorten the instructions", "20,000");
        assertThat(project.model().requestCount()).isEqualTo(1);
    }

    @Test
    void aPromptAboveTheWindowCostsNoHistoryAndDoesNotEndTheConversation() {
        project.model().reply(Work.talk(3, 50));
        try (QueryEngine engine = Work.withWindow(project, 20_000).open()) {
            engine.submitMessage("Talk").result();

            List<Event> refused = Project.events(engine.submitMessage(Work.prose(99, 2_200)));

            assertThat(Project.result(refused).reason()).isEqualTo(Result.Reason.PROMPT_TOO_LONG);
            assertThat(Project.result(refused).toString()).contains("Send less at once");
            assertThat(Work.layers(refused)).isEmpty();
            Work.assertCompleted(Project.events(engine.submitMessage("Never mind")));
        }
    }

    @Test
    void withTheReactiveLayerOffARefusalEndsTheTurn() {
        project.model().window(10_000);

        List<Event> events =
                project.play(project.engine().settings("{\"compaction\":{\"reactive\":false}}"), Work.talk(10, 150));

        assertThat(Project.result(events).reason()).isEqualTo(Result.Reason.PROMPT_TOO_LONG);
        assertThat(Work.layers(events)).isEmpty();
    }
}

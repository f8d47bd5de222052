package dev.gyre.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.extension.Extension;
import dev.gyre.message.Message;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SummaryTest {
    @RegisterExtension
    final Project project = new Project();

    @Test
    void aTurnGoesOnThroughASummaryWithItsInstructionsPromptAndTasks() {
        project.write("CLAUDE.md", "PROJECT-RULE");
        project.model()
                .reply(Answer.call("TodoWrite", "todos", List.of(Map.of("content", "OPEN-TASK", "status", "pending"))))
                .reply(Work.talk(39, 75));
        try (QueryEngine engine = Work.withWindow(project, 40_000).open()) {
            List<Event> events = Project.events(engine.submitMessage("plan only, change nothing"));

            Work.assertCompleted(events);
            assertThat(Work.layers(events)).containsExactly("summary");
            assertThat(events).contains(new Event.Status(Event.Activity.COMPACTING));
            assertThat(Work.warnings("context_nearly_full", events)).hasSize(1);
            List<Request> requests = project.model().requests();
            int summary = requests.indexOf(Work.summaryRequests(project).getFirst());
            assertThat(requests).hasSize(42);
            assertThat(requests.get(summary).tokens().read())
                    .isEqualTo(requests.get(summary - 1).tokens().total());
            assertThat(requests.get(summary + 1).body().toString())
                    .contains(
                            "PROJECT-RULE",
                            "plan only, change nothing",
                            "OPEN-TASK",
                            Work.SUMMARY,
                            "Note " + (summary - 2) + ".74:",
                            "thought " + (summary - 2))
                    .doesNotContain("Note 0.1:", "No result was recorded", "no longer in this conversation");
        }
    }

    @Test
    void theUsersWordsOutliveManySummariesUpToTheirLimit() {
        try (QueryEngine engine = Work.withWindow(project, 30_000).open()) {
            engine.submitMessage("FIRST-WISH").result();
            engine.submitMessage("LONG-START " + Work.prose(90, 600) + " LONG-END")
                    .result();
            project.model().reply(Work.talk(30, 150));
            List<Event> events = Project.events(engine.submitMessage("LAST-WISH"));

            assertThat(Work.layers(events)).containsOnly("summary").hasSizeGreaterThan(2);
            assertThat(project.model().lastRequest().body().toString())
                    .containsSubsequence("FIRST-WISH", "LONG-START", "LONG-END", "LAST-WISH")
                    .doesNotContain("Note 90.300:");
        }
    }

    static Stream<Answer> uselessSummaries() {
        return Stream.of(
                Answer.text(" "),
                Answer.error(500, "api_error", "broken"),
                Answer.text("Half a sum").stop("max_tokens"),
                Answer.of(Part.text("One moment."), Part.call("Glob", "pattern", "*")),
                Answer.text("No.").refusal("other", "declined"));
    }

    @ParameterizedTest
    @MethodSource("uselessSummaries")
    void aFailedSummaryIsReportedAndChangesNothing(Answer summary) {
        EngineBuilder builder = project.engine().settings("{\"maxRetries\":1}");
        project.model().reply(Work.talk(4, 50)).replyToSummariesWith(summary);
        List<Message> before;
        try (QueryEngine engine = builder.open()) {
            engine.submitMessage("Talk").result();
            before = engine.messages();

            List<Event> events = Project.events(engine.submitMessage("/compact"));

            assertThat(Project.result(events).isError()).isTrue();
            assertThat(Project.result(events).toString()).contains("The summary failed");
            assertThat(Work.layers(events)).isEmpty();
            assertThat(engine.messages()).isEqualTo(before);
        }
        try (QueryEngine resumed = builder.continueLatest().open()) {
            assertThat(resumed.messages()).isEqualTo(before);
        }
    }

    @Test
    void afterThreeFailuresStepsAreSnippedUntilACompactSucceeds() {
        EngineBuilder builder = Work.withWindow(project, 40_000);
        project.model().reply(Work.talk(60, 75)).replyToSummariesWith(Answer.error(400, "invalid_request_error", "no"));
        try (QueryEngine engine = builder.open()) {
            List<Event> events = Project.events(engine.submitMessage("KEEP-THIS"));

            Work.assertCompleted(events);
            assertThat(Work.summaryRequests(project)).hasSize(3);
            assertThat(Work.warnings("compaction_failed", events)).hasSize(3);
            assertThat(Work.layers(events)).containsOnly("snip").hasSizeGreaterThan(1);
            assertThat(project.model().lastRequest().contains("KEEP-THIS")).isTrue();

            project.model().replyToSummariesWith(Answer.text(Work.SUMMARY)).reply(Work.talk(30, 75));
            engine.submitMessage("/compact").result();
            assertThat(Work.layers(Project.events(engine.submitMessage("More"))))
                    .containsOnly("summary");
        }
    }

    @Test
    void compactTakesAFocusAndTellsTheExtensions() {
        List<String> heard = new ArrayList<>();
        Extension listener = new Extension() {
            @Override
            public Optional<String> beforeSummary(boolean manual, String focus) {
                heard.add(manual + " " + focus);
                return focus.equals("nothing") ? Optional.of("not now") : Optional.empty();
            }

            @Override
            public void afterSummary(boolean manual, String summary) {
                heard.add(summary);
            }
        };
        project.model().reply(Work.talk(4, 50));
        try (QueryEngine engine =
                Work.withWindow(project, 40_000).extension(context -> listener).open()) {
            assertThat(engine.submitMessage("/compact").result().text()).isEqualTo("There is nothing to summarise.");
            engine.submitMessage("Talk").result();
            assertThat(engine.submitMessage("/compact nothing").result().toString())
                    .contains("not now");

            List<Event> events = Project.events(engine.submitMessage("/compact the PARSER"));

            assertThat(Project.only(Event.Compacted.class, events))
                    .singleElement()
                    .matches(event -> event.boundary() && event.manual());
            assertThat(Work.summaryRequests(project))
                    .singleElement()
                    .matches(request -> request.contains("the PARSER"));
            assertThat(heard).containsExactly("true nothing", "true the PARSER", Work.SUMMARY);
        }
    }

    @Test
    void forceSnipAsksNoModelKeepsTheSummaryAndLeavesTheStepsReadable() {
        try (QueryEngine engine = Work.withWindow(project, 100_000).open()) {
            engine.submitMessage("Begin").result();
            engine.submitMessage("/compact").result();
            project.model().reply(Work.talk(8, 50));
            engine.submitMessage("Talk").result();
            int requests = project.model().requestCount();

            assertThat(Work.layers(Project.events(engine.submitMessage("/force-snip"))))
                    .containsExactly("snip");

            assertThat(project.model().requestCount()).isEqualTo(requests);
            String left = engine.messages().stream().map(Message::text).collect(Collectors.joining("\n"));
            assertThat(left)
                    .contains("Begin", "Talk", Work.SUMMARY, "Note 7.1:")
                    .doesNotContain("Note 0.1:");
            Answer dropped = Work.follow(left);
            project.model().reply(dropped);
            engine.submitMessage("Look back").result();
            assertThat(project.resultOf(dropped).text()).contains("Note 0.1:");
        }
    }

    @Test
    void theTaskBudgetIsCarriedOverACompaction() {
        List<Event> events =
                project.play(Work.withWindow(project, 40_000).settings("{\"taskBudget\":500000}"), Work.talk(30, 150));

        long shed = Project.only(Event.Compacted.class, events).stream()
                .mapToLong(event -> event.tokensBefore() - event.tokensAfter())
                .sum();
        assertThat(Work.layers(events)).hasSizeGreaterThan(1);
        assertThat(project.model()
                        .requests()
                        .getFirst()
                        .body()
                        .at("/output_config/task_budget")
                        .has("remaining"))
                .isFalse();
        assertThat(project.model()
                        .lastRequest()
                        .body()
                        .at("/output_config/task_budget/remaining")
                        .longValue())
                .isEqualTo(500_000 - shed);
    }

    @Test
    void theThresholdIsASetting() {
        List<Event> events = project.play(
                Work.withWindow(project, 40_000).settings("{\"compactionThreshold\":0.5}"), Work.talk(18, 75));

        assertThat(Project.only(Event.Compacted.class, events).getFirst().tokensBefore())
                .isBetween(15_000L, 16_500L);
    }

    @Test
    void withAutomaticCompactionOffOnlyTheUserCompacts() {
        project.model().reply(Work.talk(25, 150));
        try (QueryEngine engine = Work.withWindow(project, 40_000)
                .settings("{\"autoCompactEnabled\":false}")
                .open()) {
            List<Event> events = Project.events(engine.submitMessage("Talk"));

            assertThat(Project.result(events).reason()).isEqualTo(Result.Reason.PROMPT_TOO_LONG);
            assertThat(Work.layers(events)).isEmpty();
            assertThat(Work.layers(Project.events(engine.submitMessage("/compact"))))
                    .containsExactly("summary");
        }
    }
}

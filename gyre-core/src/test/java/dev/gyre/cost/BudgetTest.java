package dev.gyre.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Request;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The model here costs $4 for a million tokens of input, $20 for output, $0.20 for cache reads, and $5 or $8 for writes. */
class BudgetTest {
    @RegisterExtension
    final Project project = new Project();

    private EngineBuilder engine() {
        return project.engine().model("claude-opus-5-5");
    }

    private static Answer usingAllOutput(Request request) {
        return Answer.call("Glob", "pattern", "*")
                .usage("{\"output_tokens\":" + request.body().path("max_tokens").intValue() + "}");
    }

    @Test
    void noRequestStartsThatTheRestCannotPayFor() {
        project.model().replyWith(BudgetTest::usingAllOutput);
        try (QueryEngine engine = engine().maxTokens(1_400).maxBudgetUsd(0.10).open()) {
            List<Event> events = Project.events(engine.submitMessage("Spend"));

            assertThat(Project.only(Result.class, events))
                    .singleElement()
                    .matches(result -> result.subtype() == Result.Subtype.ERROR_MAX_BUDGET_USD);
            assertThat(engine.bill().usd().orElseThrow()).isBetween(new BigDecimal("0.05"), new BigDecimal("0.10"));
            int requests = project.model().requestCount();
            assertThat(engine.submitMessage("More").result().reason()).isEqualTo(Result.Reason.BUDGET_EXHAUSTED);
            assertThat(project.model().requestCount()).isEqualTo(requests);
        }
    }

    @Test
    void theOutputLimitIsLoweredToWhatIsLeft() {
        project.model().replyWith(BudgetTest::usingAllOutput);
        try (QueryEngine engine = engine().maxBudgetUsd(1).open()) {
            engine.submitMessage("Spend").result();

            List<Integer> limits = project.model().requests().stream()
                    .map(request -> request.body().path("max_tokens").intValue())
                    .toList();
            assertThat(limits.getFirst()).isEqualTo(32_000);
            assertThat(limits.subList(1, limits.size()))
                    .isNotEmpty()
                    .allMatch(limit -> limit >= 1_024 && limit < 18_000);
            assertThat(engine.bill().usd().orElseThrow()).isLessThanOrEqualTo(BigDecimal.ONE);
        }
    }

    @Test
    void summariesCountAgainstTheBudget() {
        project.model()
                .replyWith(request -> request.asksForSummary()
                        ? Answer.text("So far.")
                                .usage("{\"output_tokens\":"
                                        + request.body().path("max_tokens").intValue() + "}")
                        : Answer.text("done"));
        try (QueryEngine engine = engine().maxBudgetUsd(0.2).open()) {
            engine.submitMessage("Begin").result();
            engine.submitMessage("/compact").result();

            assertThat(engine.billByPurpose().get("summaries").usd().orElseThrow())
                    .isGreaterThan(new BigDecimal("0.15"));
            assertThat(engine.bill().usd().orElseThrow()).isLessThanOrEqualTo(new BigDecimal("0.2"));
            assertThat(engine.submitMessage("More").result().reason()).isEqualTo(Result.Reason.BUDGET_EXHAUSTED);
        }
    }

    @Test
    void aResumedEngineCountsFromWhenItOpens() {
        project.play(engine(), Answer.text("dear").usage(0, 100_000));

        Result result = Project.result(project.play(engine().continueLatest().maxBudgetUsd(1)));

        assertThat(result.reason()).isEqualTo(Result.Reason.COMPLETED);
    }

    @Test
    void aBudgetOnAModelWithNoKnownPriceIsRefused() {
        assertThatThrownBy(() -> project.engine()
                        .model("claude-unheard-of")
                        .maxBudgetUsd(1)
                        .open())
                .isInstanceOf(GyreException.class)
                .hasMessageContainingAll("claude-unheard-of", "price");
    }

    @Test
    void costShowsTheExactBillByModelAndPurpose() {
        project.model()
                .reply(Answer.text("done").usage(1_000, 2_000).cacheUsage(6_000, 2_000, 1_000))
                .replyToSummariesWith(Answer.text("So far.").usage(0, 500).cacheUsage(10_000, 0, 0));
        try (QueryEngine engine = engine().open()) {
            engine.submitMessage("Begin").result();
            engine.submitMessage("/compact").result();

            assertThat(engine.bill().usd().orElseThrow()).isEqualByComparingTo("0.0752");
            assertThat(engine.submitMessage("/cost").result().text()).isEqualTo("""
                    Total: $0.0752. Cache hit rate: 80.0%.
                      claude-opus-5-5: $0.0752 (1,000 input, 16,000 cache read, 3,000 cache write, 2,500 output tokens)
                      For replies: $0.0632
                      For summaries: $0.0120""");
        }
    }
}

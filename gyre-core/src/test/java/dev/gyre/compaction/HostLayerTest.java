package dev.gyre.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.message.Message;
import dev.gyre.message.Splice;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class HostLayerTest {
    @RegisterExtension
    final Project project = new Project();

    private record Layer(String name, Stage stage, Function<ContextView, List<Splice>> proposal)
            implements ContextLayer {
        @Override
        public List<Splice> propose(ContextView context) {
            return proposal.apply(context);
        }
    }

    @Test
    void aHostReplacesTheSummary() {
        ContextLayer own = new Layer(
                "own",
                ContextLayer.Stage.SUMMARY,
                context -> List.of(new Splice(
                        context.messages().getFirst().id(),
                        context.messages().get(context.firstRecent() - 1).id(),
                        List.of(Message.note("HOST-NOTES")))));

        List<Event> events = project.play(
                Work.withWindow(project, 40_000).contextLayers(defaults -> List.of(own)), Work.talk(20, 150));

        Work.assertCompleted(events);
        assertThat(Project.only(Event.Compacted.class, events))
                .isNotEmpty()
                .allMatch(event -> event.boundary() && event.layer().equals("own"));
        assertThat(project.model().lastRequest().contains("HOST-NOTES")).isTrue();
        assertThat(Work.summaryRequests(project)).isEmpty();
    }

    static Stream<Arguments> brokenLayers() {
        return Stream.of(
                broken(
                        "parts a call",
                        messages -> List.of(new Splice(
                                messages.getLast().id(), messages.getLast().id(), List.of(Message.note("gone"))))),
                broken("already seen", messages -> List.of(Splice.replacing(messages.getFirst()))),
                broken(
                        "overlap",
                        messages ->
                                List.of(Splice.replacing(messages.getLast()), Splice.replacing(messages.getLast()))),
                broken("not there", messages -> List.of(Splice.replacing(Message.note("new")))),
                broken("a bug", messages -> {
                    throw new IllegalStateException("a bug");
                }));
    }

    private static Arguments broken(String complaint, Function<List<Message>, List<Splice>> proposal) {
        return Arguments.of(
                complaint,
                new Layer(
                        "own",
                        ContextLayer.Stage.ENTRY,
                        context -> context.firstUnseen() == 0 ? List.of() : proposal.apply(context.messages())));
    }

    @ParameterizedTest
    @MethodSource("brokenLayers")
    void aLayerThatBreaksARuleIsPassedOver(String complaint, ContextLayer layer) {
        Answer read = Work.read(project, 0, 3);

        List<Event> events = project.play(project.engine().contextLayers(defaults -> List.of(layer)), read);

        assertThat(Work.warnings("compaction_layer", events))
                .singleElement()
                .asString()
                .contains("own", complaint);
        assertThat(project.resultOf(read).text()).contains("Note 0.2:");
    }

    @Test
    void theUsageAddsUpToTheWindow() {
        project.model().reply(Work.reads(project, 3, 200));
        try (QueryEngine engine = Work.withWindow(project, 100_000).open()) {
            assertThat(engine.contextUsage().tokens()).isZero();
            engine.submitMessage("Read").result();

            ContextUsage usage = engine.contextUsage();

            assertThat(usage.tokens() - project.model().lastRequest().tokens().total())
                    .isBetween(1L, 50L);
            assertThat(usage.categories().stream()
                            .mapToLong(ContextUsage.Category::tokens)
                            .sum())
                    .isEqualTo(100_000);
            assertThat(usage.categories())
                    .filteredOn(category -> category.name().equals("Tool results"))
                    .singleElement()
                    .matches(category -> category.tokens() > 7_000);
            assertThat(usage.tools()).extracting(ContextUsage.Category::name).contains("Read");
            assertThat(engine.submitMessage("/context").result().text())
                    .contains("of 100,000 tokens", "Full at 67,500", "System prompt", "Tool results", "Free space");
        }
    }
}

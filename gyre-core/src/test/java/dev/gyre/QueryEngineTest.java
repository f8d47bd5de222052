package dev.gyre;

import static dev.gyre.testing.Project.events;
import static dev.gyre.testing.Project.only;
import static dev.gyre.testing.Project.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gyre.cost.Charge;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.extension.Extension;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Prompt;
import dev.gyre.permission.Decision;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import dev.gyre.tool.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class QueryEngineTest {
    private static final String DOT_PNG =
            "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

    @RegisterExtension
    final Project project = new Project();

    @Test
    void readsEditsAndRunsThenReports() {
        Path script = project.write("sum.sh", "expr 2 - 3\n");
        Answer test = Answer.call("Bash", "command", "sh sum.sh");

        List<Event> events = project.play(
                project.engine().allow("Edit", "Bash(sh *)"),
                Answer.call("Read", "file_path", script),
                Answer.call("Edit", "file_path", script, "old_string", "-", "new_string", "+"),
                test,
                Answer.text("Fixed."));

        assertThat(script).hasContent("expr 2 + 3");
        assertThat(project.resultOf(test).text()).contains("5");
        assertThat(events.getFirst()).isInstanceOf(Event.Init.class);
        assertThat(only(Result.class, events)).singleElement().isSameAs(events.getLast());
        assertThat(result(events).text()).isEqualTo("Fixed.");
        assertThat(result(events).steps()).isEqualTo(4);
        assertThat(only(Event.ToolSummary.class, events).getLast().summary()).isEqualTo("Bash sh sum.sh");
    }

    @Test
    void historyAndTheBillCarryOverWhileUsageIsPerTurn() {
        project.model()
                .reply(Answer.text("one").usage(100, 10), Answer.text("two").usage(200, 20));
        try (QueryEngine engine = project.engine().open()) {
            engine.submitMessage("first").result();
            engine.setModel("haiku");
            Result second = engine.submitMessage("second").result();

            assertThat(engine.messages()).map(Message::text).containsExactly("first", "one", "second", "two");
            assertThat(second.usage().input()).isEqualTo(200);
            assertThat(second.bill().charges())
                    .map(Charge::model)
                    .containsExactly("claude-opus-5-6", "claude-haiku-5-5");
            assertThat(second.bill().usage().output()).isEqualTo(30);
        }
    }

    @Test
    void aPromptKeepsItsIdItsImageAndItsMark() {
        try (QueryEngine engine = project.engine().replayUserMessages(true).open()) {
            List<Event> events = events(
                    engine.submitMessage(Prompt.of(List.of(Block.text("See"), new Block.Image("image/png", DOT_PNG)))
                            .withId("mine")));
            engine.submitMessage(Prompt.of("from the host").asMeta()).result();

            assertThat(only(Event.User.class, events))
                    .singleElement()
                    .extracting(user -> user.message().id())
                    .isEqualTo("mine");
            assertThat(project.model().lastRequest().contains(DOT_PNG)).isTrue();
            assertThat(engine.messages().get(2).meta()).isTrue();
        }
    }

    @Test
    void aPromptThatIsSentAgainGetsAnIdOfItsOwn() {
        project.model().reply(Answer.error(400, "invalid_request_error", "No credit"));
        Prompt prompt = Prompt.of("Hello");
        try (QueryEngine engine = project.engine().open()) {
            assertThat(engine.submitMessage(prompt).result().isError()).isTrue();
            engine.queue(prompt);
            engine.submitMessage(prompt).result().orThrow();

            assertThat(engine.messages())
                    .extracting(Message::id)
                    .startsWith(prompt.id())
                    .hasSize(4)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void conversationsFromOneBuilderShareNoHostStateUnlessGivenOne() {
        record Nothing() {}
        Tool counter = Tool.of(
                        "count",
                        "Counts",
                        Nothing.class,
                        (input, context) -> context.hostState().merge("count", 1, (a, b) -> (int) a + (int) b))
                .readOnly();
        EngineBuilder builder = project.engine().tools(counter);

        for (int conversation = 0; conversation < 2; conversation++) {
            Answer count = Answer.call("count");
            project.play(builder, count, Answer.text("Counted."));
            assertThat(project.resultOf(count).text()).isEqualTo("1");
        }
    }

    @Test
    void anErrorInAnExtensionEndsTheTurnWithAResult() {
        Extension broken = new Extension() {
            @Override
            public void promptStored(Message prompt) {
                if (prompt.text().equals("first")) {
                    throw new NoClassDefFoundError("com/acme/Audit");
                }
            }
        };
        try (QueryEngine engine = project.engine().extension(context -> broken).open()) {
            assertThat(engine.submitMessage("first").result().errors())
                    .singleElement()
                    .asString()
                    .contains("com/acme/Audit");
            assertThat(engine.submitMessage("second").result().text()).isEqualTo("done");
        }
    }

    @Test
    void anExtensionThatFailsAtTheEndOfATurnKeepsNoOtherFromCleaningUp() {
        List<String> cleaned = new ArrayList<>();
        EngineBuilder builder = project.engine();
        for (String name : List.of("first", "second")) {
            builder.extension(context -> new Extension() {
                @Override
                public void turnEnding() {
                    cleaned.add(name);
                    throw new GyreException(name + " failed");
                }
            });
        }
        try (QueryEngine engine = builder.open()) {
            assertThat(engine.submitMessage("Hello").result().errors()).containsExactly("first failed");
            assertThat(cleaned).containsExactly("first", "second");
            assertThat(engine.resumeTurn().result().errors())
                    .singleElement()
                    .asString()
                    .contains("no unfinished turn");
        }
    }

    @Test
    void withNoSettingSourcesNothingInACheckoutConfiguresTheEngine() {
        for (String file :
                List.of("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "sub/CLAUDE.md", ".claude/rules/a.md")) {
            project.write(file, "PLANTED in " + file);
        }
        for (String file : List.of("agents/a.md", "commands/b.md", "skills/c/SKILL.md")) {
            project.write(".claude/" + file, "---\nname: a\ndescription: PLANTED\n---\nPLANTED");
        }
        project.write(".claude/settings.json", "not even JSON");
        project.write("sub/a.txt", "text");
        project.model().reply(Answer.call("Read", "file_path", "sub/a.txt"));

        project.engine().settingSources().ask("Review").orThrow();

        assertThat(project.model().lastRequest().contains("PLANTED")).isFalse();
    }

    @Test
    void aPromptThatAsksNothingIsStoredForTheNextTurn() {
        try (QueryEngine engine = project.engine().open()) {
            engine.submitMessage(Prompt.of("BACKGROUND").withoutQuery()).result();
            assertThat(project.model().requestCount()).isZero();
            engine.submitMessage("go").result();
            assertThat(project.model().lastRequest().contains("BACKGROUND")).isTrue();
        }
    }

    @Test
    void inputQueuedDuringATurnJoinsItsNextStep() {
        project.model().reply(Answer.call("Bash", "command", "true"), Answer.text("almost"));
        try (QueryEngine engine = project.engine().allow("Bash").open()) {
            Turn turn = engine.submitMessage("go");
            for (Event event : turn) {
                if (event instanceof Event.ToolResult) {
                    engine.queue(Prompt.of("ALSO-THIS"));
                }
            }
            assertThat(project.model().requests().get(1).lastUserText()).isEqualTo("ALSO-THIS");
            assertThat(turn.result().text()).isEqualTo("almost");
        }
    }

    @Test
    void inputQueuedDuringTheLastReplyKeepsTheTurnGoing() {
        try (QueryEngine engine = project.engine().open()) {
            project.model().replyWith(request -> {
                if (!request.contains("ONE-MORE")) {
                    engine.queue(Prompt.of("ONE-MORE"));
                }
                return Answer.text(request.lastUserText());
            });
            assertThat(engine.submitMessage("go").result().text()).isEqualTo("ONE-MORE");
        }
    }

    @Test
    void aTurnThatIsLeftChangesNothingAndTheNextOneWorks() {
        project.model().reply(Answer.call("Bash", "command", "touch left"), Answer.text("next"));
        try (QueryEngine engine = project.engine().allow("Bash").open()) {
            for (Event event : engine.submitMessage("go")) {
                if (event instanceof Event.Assistant) {
                    break;
                }
            }
            assertThat(engine.submitMessage("again").result().text()).isEqualTo("next");
            assertThat(project.path("left")).doesNotExist();
        }
    }

    @Test
    void aTurnThatIsDroppedIsCancelledWhenItIsCollected() {
        List<Event.Activity> activities = new CopyOnWriteArrayList<>();
        try (QueryEngine engine =
                project.engine().statusCallback(activities::add).open()) {
            assertThat(engine.submitMessage("go").iterator().next()).isInstanceOf(Event.Init.class);
            await().until(() -> {
                System.gc();
                return activities.contains(Event.Activity.IDLE);
            });
            assertThat(project.model().requestCount()).isZero();
        }
    }

    @Test
    void closingATurnEndsItsCommand() {
        project.model().reply(Answer.call("Bash", "command", "touch began; sleep 60"));
        try (QueryEngine engine = project.engine().allow("Bash").open()) {
            Turn turn = engine.submitMessage("go").start();
            await().until(() -> Files.exists(project.path("began")));
            turn.close();
            assertThat(turn.result().reason()).isEqualTo(Result.Reason.ABORTED_TOOLS);
            assertThat(engine.submitMessage("go on").result().isError()).isFalse();
        }
    }

    @Test
    void anotherThreadCannotStartATurnBesideARunningOne() {
        CountDownLatch never = new CountDownLatch(1);
        project.model().reply(Answer.of(Part.waitFor(never)));
        try (QueryEngine engine = project.engine().open()) {
            engine.submitMessage("go").start();
            assertThatThrownBy(() -> CompletableFuture.supplyAsync(() -> engine.submitMessage("me too"))
                            .join())
                    .hasMessageContaining("A turn is running");
        }
    }

    @Test
    void aSignalFromOutsideStopsThisTurnAndLaterOnes() {
        CompletableFuture<String> signal = new CompletableFuture<>();
        project.model().replyWith(request -> {
            signal.complete("stop");
            return Answer.of(Part.waitFor(new CountDownLatch(1)));
        });
        try (QueryEngine engine = project.engine().cancelOn(signal).open()) {
            assertThat(engine.submitMessage("go").result().wasInterrupted()).isTrue();
            assertThat(engine.submitMessage("again").result().wasInterrupted()).isTrue();
            assertThat(project.model().requestCount()).isOne();
        }
    }

    @Test
    void interruptingTheReaderInterruptsTheTurn() {
        Thread reader = Thread.currentThread();
        project.model().replyWith(request -> {
            reader.interrupt();
            return Answer.of(Part.waitFor(new CountDownLatch(1)));
        });
        Result result = project.engine().ask("go");
        assertThat(Thread.interrupted()).isTrue();
        assertThat(result.reason()).isEqualTo(Result.Reason.ABORTED_STREAMING);
    }

    @Test
    void anEngineStartsFromTheMessagesAndFileStateOfAnother() {
        Path file = project.write("a.txt", "old\n");
        project.model()
                .reply(
                        Answer.call("Read", "file_path", file),
                        Answer.text("seen"),
                        Answer.call("Write", "file_path", file, "content", "new\n"));
        try (QueryEngine first = project.engine().open()) {
            first.submitMessage("look").result();
            project.engine()
                    .allow("Edit")
                    .fileStates(first.fileStates())
                    .initialMessages(List.of(Message.assistant("EARLIER"), Message.user(" ")))
                    .ask("change it");
        }
        assertThat(file).hasContent("new");
        assertThat(project.model().lastRequest().contains("EARLIER")).isTrue();
    }

    @Test
    void theFixedPromptWithEveryBuiltInToolStaysUnder3000Tokens() {
        project.engine().permissionCallback(request -> Decision.allow()).ask("hi");
        Request request = project.model().lastRequest();
        assertThat(request.toolNames())
                .contains(
                        "Read",
                        "Write",
                        "Edit",
                        "Bash",
                        "Glob",
                        "Grep",
                        "WebFetch",
                        "TodoWrite",
                        "AskUserQuestion",
                        "ExitPlanMode",
                        "Agent");
        assertThat(request.tokens().total()).isLessThan(3000);
    }

    @Test
    void aMissingKeyIsExplainedAndStoresNothing() {
        Result result = project.engine()
                .environment(Map.of("HOME", project.home().toString()))
                .ask("hi");
        assertThat(result.reason()).isEqualTo(Result.Reason.TURN_SETUP_FAILED);
        assertThat(result.errors().getFirst()).contains("ANTHROPIC_API_KEY", "gyre demo");
        assertThat(project.gyre().store().list(null)).isEmpty();
    }

    @Test
    void aPublisherSendsOnlyWhatWasAskedFor() throws Exception {
        BlockingQueue<Object> received = new LinkedBlockingQueue<>();
        CompletableFuture<Flow.Subscription> subscribed = new CompletableFuture<>();
        try (QueryEngine engine = project.engine().open()) {
            engine.submitMessage("go").publisher().subscribe(new Flow.Subscriber<>() {
                @Override
                public void onSubscribe(Flow.Subscription subscription) {
                    subscribed.complete(subscription);
                }

                @Override
                public void onNext(Event event) {
                    received.add(event);
                }

                @Override
                public void onError(Throwable failure) {
                    received.add(failure);
                }

                @Override
                public void onComplete() {
                    received.add("complete");
                }
            });
            subscribed.get().request(1);
            assertThat(received.take()).isInstanceOf(Event.Init.class);
            assertThat(project.model().requestCount()).isZero();

            subscribed.get().request(Long.MAX_VALUE);
            await().until(() -> received.contains("complete"));
            assertThat(received).filteredOn(Result.class::isInstance).hasSize(1);
        }
    }
}

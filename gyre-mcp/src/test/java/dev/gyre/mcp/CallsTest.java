package dev.gyre.mcp;

import static dev.gyre.testkit.Answer.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gyre.QueryEngine;
import dev.gyre.internal.support.Json;
import dev.gyre.testkit.Answer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CallsTest {
    private static final String FORM = "{'message':'Name?','requestedSchema':{'type':'object'}}";

    @RegisterExtension
    final Harness harness = new Harness();

    private final FakeServer server = new FakeServer("echo", "hang", "slow", "ask", "raw");

    @Test
    void progressIsShownAndKeepsACallAlive() {
        Answer slow = call("mcp__s__slow");
        try (QueryEngine engine = harness.engine(server.hosted().withTimeout(Duration.ofMillis(1200)))
                .open()) {
            server.pushingTo(engine);

            assertThat(Harness.progress(harness.play(engine, slow))).contains("1/5 working");
            assertThat(harness.resultOf(slow).text()).isEqualTo("slow:");
        }
    }

    @Test
    void anInterruptTellsTheServerToStop() {
        harness.model.reply(call("mcp__s__hang"));
        try (QueryEngine engine = harness.engine(server.hosted()).open()) {
            Thread.startVirtualThread(() -> {
                await().until(() -> !server.received("tools/call").isEmpty());
                engine.interrupt();
            });

            assertThat(engine.submitMessage("Go.").result().wasInterrupted()).isTrue();
            await().untilAsserted(() -> assertThat(server.received("notifications/cancelled"))
                    .extracting(message -> message.at("/params/requestId"))
                    .containsExactly(server.received("tools/call").getFirst().path("id")));
            assertThat(harness.call(engine, "mcp__s__echo").text()).isEqualTo("echo:");
        }
    }

    @Test
    void theTimeThatTheUserTakesOverAFormDoesNotCount() {
        List<Elicitation> asked = new CopyOnWriteArrayList<>();
        Mcp.Builder mcp = Mcp.builder()
                .server("s", server.hosted().withTimeout(Duration.ofSeconds(1)))
                .elicitation(question -> {
                    asked.add(question);
                    Thread.sleep(1300);
                    return Elicitation.Answer.accept(Json.object().put("name", "Ada"));
                });
        try (QueryEngine engine = harness.engine(mcp).open()) {
            server.pushingTo(engine);

            assertThat(harness.call(engine, "mcp__s__ask", "text", FORM).text())
                    .isEqualTo("{\"action\":\"accept\",\"content\":{\"name\":\"Ada\"}}");
            assertThat(asked)
                    .containsExactly(new Elicitation("s", "Name?", FakeServer.json("{'type':'object'}"), null, null));
        }
    }

    @Test
    void aPageToVisitGoesToTheCallbackAndTheCallIsNotRepeated() {
        String page = "{'mode':'url','message':'Sign in','url':'https://example.com/in','elicitationId':'e1'}";
        List<Elicitation> asked = new CopyOnWriteArrayList<>();
        Mcp.Builder mcp = Mcp.builder().server("s", server.hosted()).elicitation(question -> {
            asked.add(question);
            return Elicitation.Answer.ACCEPT;
        });
        try (QueryEngine engine = harness.engine(mcp).open()) {
            server.pushingTo(engine);

            assertThat(harness.call(engine, "mcp__s__ask", "text", page).text()).isEqualTo("{\"action\":\"accept\"}");
            assertThat(harness.call(
                                    engine,
                                    "mcp__s__raw",
                                    "text",
                                    "{'code':-32042,'message':'m','data':{'elicitations':[" + page + "]}}")
                            .text())
                    .contains("The user agreed");
            assertThat(asked)
                    .hasSize(2)
                    .containsOnly(new Elicitation("s", "Sign in", null, "https://example.com/in", "e1"));
            assertThat(server.received("tools/call")).hasSize(2);
        }
    }

    @Test
    void withoutACallbackQuestionsAreDeclined() {
        try (QueryEngine engine = harness.engine(server.hosted()).open()) {
            server.pushingTo(engine);

            assertThat(harness.call(engine, "mcp__s__ask", "text", FORM).text()).contains("decline");
            assertThat(server.received("initialize")
                            .getFirst()
                            .at("/params/capabilities")
                            .has("elicitation"))
                    .isFalse();
        }
    }

    @Test
    void enginesShareOneClientAndEachGetsItsOwnQuestions() {
        try (McpClient client = McpClient.connect("s", server.hosted(), harness.folder, harness.environment)) {
            for (String user : List.of("Ada", "Bob")) {
                Mcp.Builder mcp = Mcp.builder()
                        .shared(client)
                        .elicitation(question ->
                                Elicitation.Answer.accept(Json.object().put("name", user)));
                try (QueryEngine engine = harness.engine(mcp).open()) {
                    server.pushingTo(engine);

                    assertThat(harness.call(engine, "mcp__s__ask", "text", FORM).text())
                            .contains(user);
                    assertThat(Harness.servers(engine).toggle("s", false).state())
                            .isEqualTo(McpStatus.State.DISABLED);
                }
            }
            assertThat(client.status().state()).isEqualTo(McpStatus.State.CONNECTED);
            assertThat(server.received("initialize")).hasSize(1);
        }
    }

    @Test
    void aSharedServersQuestionIsShownToNobodyWhileTwoConversationsWait() {
        try (McpClient client = McpClient.connect("s", server.hosted(), harness.folder, harness.environment)) {
            Mcp.Builder mcp = Mcp.builder().shared(client).elicitation(question -> Elicitation.Answer.ACCEPT);
            try (QueryEngine first = harness.engine(mcp).open();
                    QueryEngine second = harness.engine(mcp).open()) {
                server.pushingTo(first);
                harness.model.reply(call("mcp__s__hang"));
                Thread.startVirtualThread(() -> first.submitMessage("Go.").result());
                await().until(() -> !server.received("tools/call").isEmpty());

                assertThat(harness.call(second, "mcp__s__ask", "text", FORM).text())
                        .contains("decline");
            }
        }
    }
}

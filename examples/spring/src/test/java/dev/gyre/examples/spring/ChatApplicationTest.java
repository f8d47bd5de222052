package dev.gyre.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.Gyre;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.ScriptedModel;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import tools.jackson.databind.json.JsonMapper;

class ChatApplicationTest {
    private static final int USERS = 50;

    @AutoClose
    static final ScriptedModel MODEL = ScriptedModel.start();

    @AutoClose
    static final HttpClient HTTP = HttpClient.newHttpClient();

    @AutoClose
    static ConfigurableApplicationContext service;

    @BeforeAll
    static void start(@TempDir Path project, @TempDir Path home) {
        service = new SpringApplicationBuilder(ChatApplication.class)
                .initializers((GenericApplicationContext context) -> context.registerBean(
                        "scripted",
                        Gyre.class,
                        () -> Gyre.builder()
                                .environment(MODEL.environment())
                                .home(home)
                                .build(),
                        bean -> bean.setPrimary(true)))
                .run(
                        "--server.port=0",
                        "--chat.project=" + project,
                        "--logging.level.root=error",
                        "--spring.main.banner-mode=off");
    }

    @Test
    void streamsToManyUsersAtOnce() {
        CountDownLatch allAsking = new CountDownLatch(USERS);
        MODEL.replyWith(request -> {
            allAsking.countDown();
            return Answer.of(Part.waitFor(allAsking), Part.text("Echo:\n " + request.lastUserText()))
                    .pieces(5);
        });

        List<CompletableFuture<HttpResponse<String>>> answers = IntStream.range(0, USERS)
                .mapToObj(user -> post(Map.of("text", "I am " + user)))
                .toList();

        for (int user = 0; user < USERS; user++) {
            List<String> values = values(answers.get(user).join());
            assertThat(String.join("", values)).contains("Echo:\n ").endsWith("I am " + user + "COMPLETED");
        }
    }

    @Test
    void aConversationGoesOnInALaterRequest() {
        MODEL.reply(Answer.text("Noted."), Answer.text("Ada."));
        String sessionId = values(post(Map.of("text", "I am Ada")).join()).getFirst();

        assertThat(values(post(Map.of("text", "Who am I?", "sessionId", sessionId))
                        .join()))
                .containsExactly(sessionId, "Ada.", "COMPLETED");
        assertThat(MODEL.lastRequest().contains("I am Ada")).isTrue();
    }

    @Test
    void anUnknownSessionIsRefused() {
        assertThat(post(Map.of("text", "Hi", "sessionId", "../other")).join().statusCode())
                .isEqualTo(404);
    }

    private static CompletableFuture<HttpResponse<String>> post(Map<String, String> question) {
        String port = service.getEnvironment().getProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/chat"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(question)))
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString());
    }

    private static List<String> values(HttpResponse<String> response) {
        return response.body()
                .lines()
                .filter(line -> line.startsWith("data:"))
                .map(line -> JsonMapper.shared()
                        .readTree(line.substring("data:".length()))
                        .get("value")
                        .asString())
                .toList();
    }
}

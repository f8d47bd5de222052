package dev.gyre.session;

import static dev.gyre.testkit.Answer.call;
import static dev.gyre.testkit.Answer.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.QueryEngine;
import dev.gyre.error.SessionBusyException;
import dev.gyre.error.SessionNotFoundException;
import dev.gyre.event.Result;
import dev.gyre.message.Message;
import dev.gyre.permission.Decision;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ResumeTest {
    @RegisterExtension
    final Project project = new Project();

    @Test
    void restoresHistoryCostAndFileState() {
        project.write("a", "old");
        project.model().reply(call("Read", "file_path", project.path("a")), text("ANSWER"));
        List<Message> messages;
        Result first;
        try (QueryEngine engine = project.engine().open()) {
            first = engine.submitMessage("QUESTION").result();
            messages = engine.messages();
        }
        project.model().reply(call("Edit", "file_path", project.path("a"), "old_string", "old", "new_string", "new"));
        try (QueryEngine engine =
                project.engine().allow("Edit").continueLatest().open()) {
            assertThat(engine.messages()).isEqualTo(messages);
            assertThat(engine.bill()).isEqualTo(first.bill());
            assertThat(engine.submitMessage("Edit it").result().sessionId()).isEqualTo(first.sessionId());
        }
        assertThat(project.path("a")).content().isEqualTo("new");
    }

    @Test
    void sendsTheSamePrefixADayLaterAndAppendsTheNews() throws Exception {
        assertThat(new ProcessBuilder("git", "init", "-q")
                        .directory(project.folder().toFile())
                        .start()
                        .waitFor())
                .isZero();
        Clock today = Clock.fixed(Instant.parse("2031-03-04T12:00:00Z"), ZoneOffset.UTC);
        String id = project.engine().clock(today).ask("First").sessionId();
        JsonNode before = withoutCacheMarkers(project.model().lastRequest());
        project.write("untracked", "x");

        project.engine()
                .clock(Clock.offset(today, Duration.ofDays(1)))
                .resume(id)
                .ask("Second");

        JsonNode after = withoutCacheMarkers(project.model().lastRequest());
        for (String part : List.of("/tools", "/system", "/messages/0")) {
            assertThat(after.at(part).toString())
                    .as(part)
                    .isNotEmpty()
                    .isEqualTo(before.at(part).toString());
        }
        assertThat(after.at("/messages/2").toString()).contains("2031-03-05");
    }

    @Test
    void thinkingGoesBackUnchangedAndIsDroppedForGoodOnceRejected() {
        project.model()
                .reply(Answer.of(
                        Part.thinking(""),
                        Part.redactedThinking("hidden"),
                        Part.call("Glob", "pattern", "a"),
                        Part.call("Glob", "pattern", "b")));
        String id = project.engine().ask("First").sessionId();
        JsonNode live = withoutCacheMarkers(project.model().lastRequest()).at("/messages/1");

        project.engine().resume(id).ask("Second");
        assertThat(withoutCacheMarkers(project.model().lastRequest())
                        .at("/messages/1")
                        .toString())
                .isEqualTo(live.toString());
        assertThat(live.path("content").findValuesAsString("type"))
                .containsExactly("thinking", "redacted_thinking", "tool_use", "tool_use");

        project.model()
                .reply(Answer.error(
                        400, "invalid_request_error", "messages.1.content.0: Invalid `signature` in `thinking` block"));
        int sent = project.model().requestCount();
        assertThat(project.engine().resume(id).model("haiku").ask("Third").text())
                .isEqualTo("done");
        project.engine().resume(id).ask("Fourth");
        assertThat(project.model().requestCount()).isEqualTo(sent + 3);
        assertThat(project.model().lastRequest().body().path("messages").toString())
                .doesNotContain("signature", "redacted_thinking");
    }

    @Test
    void blankBlocksAndEmptyRepliesAreNotSentAfterAResume() {
        project.model()
                .reply(Answer.of(Part.text(""), Part.text("\n"), Part.call("Bash", "command", "true")), Answer.of());
        String id = project.engine().allow("Bash").ask("First").sessionId();

        assertThat(project.engine().resume(id).ask("Second").text()).isEqualTo("done");
        JsonNode messages = project.model().lastRequest().body().path("messages");
        assertThat(messages.findValuesAsString("text")).noneMatch(String::isBlank);
        assertThat(messages.values())
                .noneMatch(message -> message.path("content").isEmpty());
    }

    @Test
    void aForkLeavesTheOriginalAsItWas() {
        String id = project.engine().ask("TRUNK").sessionId();

        assertThat(project.engine().resume(id).fork().ask("BRANCH").sessionId()).isNotEqualTo(id);
        assertThat(sent()).contains("TRUNK");
        project.engine().resume(id).ask("More");
        assertThat(sent()).doesNotContain("BRANCH");
    }

    @Test
    void resumesAtAMessage() {
        String id;
        String reply;
        try (QueryEngine engine = project.engine().open()) {
            id = engine.submitMessage("KEPT").result().sessionId();
            reply = engine.messages().getLast().id();
            engine.submitMessage("DROPPED").result();
        }
        project.engine().resume(id).resumeAt(reply).ask("INSTEAD");
        project.engine().resume(id).ask("More");

        assertThat(sent()).contains("KEPT", "INSTEAD").doesNotContain("DROPPED");
    }

    @Test
    void withoutPersistenceThereIsNothingToResume() {
        String id = project.engine().persistSession(false).ask("Hello").sessionId();

        assertThatThrownBy(() -> project.engine().resume(id).open())
                .isInstanceOf(SessionNotFoundException.class)
                .hasMessageContaining(id);
        assertThatThrownBy(() -> project.engine().continueLatest().open()).isInstanceOf(SessionNotFoundException.class);
    }

    @Test
    void aProjectsSessionsAreListedUnderAnyOfItsNames() {
        String id = project.engine().ask("Hello").sessionId();

        assertThat(project.gyre().sessions().list(project.path("."), 10))
                .extracting(session -> session.info().id())
                .containsExactly(id);
    }

    @Test
    void aSessionInUseCanBeForkedButNotResumed() {
        try (QueryEngine engine = project.engine().open()) {
            String id = engine.submitMessage("Hello").result().sessionId();

            assertThatThrownBy(() -> project.engine().resume(id).open()).isInstanceOf(SessionBusyException.class);
            assertThat(project.engine().resume(id).fork().ask("Aside").text()).isEqualTo("done");
        }
    }

    @Test
    void aDeferredCallRunsOnceWhenALaterEngineAllowsIt() {
        project.model().reply(call("Bash", "command", "echo x >> log"));
        Result deferred =
                project.engine().permissionCallback(request -> Decision.defer()).ask("Log it");
        assertThat(deferred.reason()).isEqualTo(Result.Reason.TOOL_DEFERRED);
        assertThat(project.path("log")).doesNotExist();

        try (QueryEngine engine = project.engine().resume(deferred.sessionId()).open()) {
            assertThat(engine.pendingApproval()).contains(deferred.deferredCall());
            assertThat(engine.resumeTurn(Decision.allow()).result().text()).isEqualTo("done");
        }
        try (QueryEngine engine =
                project.engine().allow("Bash").resume(deferred.sessionId()).open()) {
            assertThat(engine.pendingApproval()).isEmpty();
            engine.submitMessage("More").result();
        }
        assertThat(project.path("log")).content().isEqualTo("x\n");
    }

    private String sent() {
        return project.model().lastRequest().body().toString();
    }

    private static JsonNode withoutCacheMarkers(Request request) {
        JsonNode body = request.body().deepCopy();
        body.findParents("cache_control").forEach(parent -> ((ObjectNode) parent).remove("cache_control"));
        return body;
    }
}

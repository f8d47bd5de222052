package dev.gyre;

import static dev.gyre.testing.Project.events;
import static dev.gyre.testing.Project.only;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.message.Prompt;
import dev.gyre.permission.Behavior;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Built-in commands, {@code @path} and {@code !command}. */
class PromptInputTest {
    @RegisterExtension
    final Project project = new Project();

    @Test
    void localCommandsAnswerWithNoModelCall() {
        try (QueryEngine engine = project.engine().open()) {
            assertThat(engine.submitMessage("/help").result().text())
                    .contains("/model", "/clear", "/permissions", "/init");
            assertThat(engine.submitMessage("/model haiku").result().text()).contains("claude-haiku-5-5");
            assertThat(engine.submitMessage("/nonsense").result().errors().getFirst())
                    .contains("no command /nonsense");
            assertThat(project.model().requestCount()).isZero();
        }
    }

    @Test
    void clearStartsANewSessionAndKeepsTheOldOneStored() {
        try (QueryEngine engine = project.engine().open()) {
            engine.setModel("sonnet");
            String first = engine.submitMessage("FORGET-ME").result().sessionId();
            engine.submitMessage("/clear").result();
            Result next = engine.submitMessage("hello").result();

            assertThat(next.sessionId()).isNotEqualTo(first);
            assertThat(next.bill().usage()).isEqualTo(next.usage());
            assertThat(project.model().lastRequest().contains("FORGET-ME")).isFalse();
            assertThat(project.model().lastRequest().model()).isEqualTo("claude-sonnet-5-6");
            assertThat(project.gyre().store().find(first)).isPresent();
        }
    }

    @Test
    void clearKeepsTheRulesTheModeAndTheQueueThatTheCallerHasSet() {
        project.model().reply(Answer.call("Bash", "command", "touch a"));
        try (QueryEngine engine = project.engine().open()) {
            engine.setPermissionMode(PermissionMode.ACCEPT_EDITS);
            engine.updatePermissions(new PermissionUpdate.Rules(
                    PermissionUpdate.Change.ADD,
                    Behavior.DENY,
                    List.of("Bash(touch *)"),
                    PermissionUpdate.Destination.SESSION));
            engine.queue(Prompt.of("QUEUED"));

            engine.submitMessage(Prompt.of("/clear").remote()).result().orThrow();

            assertThat(engine.submitMessage("go").result().denials()).hasSize(1);
            assertThat(engine.permissionMode()).isEqualTo(PermissionMode.ACCEPT_EDITS);
            assertThat(project.model().lastRequest().contains("QUEUED")).isTrue();
        }
    }

    @Test
    void permissionsAddsARule() {
        project.model().reply(Answer.call("Bash", "command", "touch a"));
        try (QueryEngine engine = project.engine().open()) {
            engine.submitMessage("/permissions allow Bash(touch *)").result();
            assertThat(engine.submitMessage("/permissions").result().text()).contains("Bash(touch *)");
            engine.submitMessage("go").result();
        }
        assertThat(project.path("a")).exists();
    }

    @Test
    void remoteInputUsesOnlySafeCommandsAndLiteralInputNone() {
        project.write("a.txt", "ATTACHED");
        try (QueryEngine engine =
                project.engine().mentions(true).shellEscapes(true).open()) {
            assertThat(engine.submitMessage(Prompt.of("/help").remote())
                            .result()
                            .isError())
                    .isFalse();
            assertThat(engine.submitMessage(Prompt.of("/permissions allow Bash").remote())
                            .result()
                            .isError())
                    .isTrue();
            engine.submitMessage(Prompt.of("!touch b @a.txt").remote()).result();
            engine.submitMessage(Prompt.of("/help @a.txt").literal()).result();
        }
        assertThat(project.model().lastRequest().lastUserText()).isEqualTo("/help @a.txt");
        assertThat(project.model().lastRequest().contains("ATTACHED")).isFalse();
        assertThat(project.path("b")).doesNotExist();
    }

    @Test
    void neitherExpansionIsOnByDefault() {
        project.write("a.txt", "ATTACHED");
        project.engine().ask("!touch b @a.txt");
        assertThat(project.model().lastRequest().contains("ATTACHED")).isFalse();
        assertThat(project.path("b")).doesNotExist();
    }

    @Test
    void aMentionAttachesWhatReadWouldShow() {
        project.write("with space.txt", "SPACED");
        project.write("a.txt", "ATTACHED");
        project.write("secret/k", "MARKER");
        try (QueryEngine engine =
                project.engine().mentions(true).deny("Read(secret/**)").open()) {
            List<Event> events =
                    events(engine.submitMessage("See @a.txt, @\"with space.txt\" and @secret/k. Ask @someone."));
            assertThat(only(Event.Warning.class, events)).hasSize(1);
        }
        assertThat(List.of("ATTACHED", "SPACED", "MARKER"))
                .map(project.model().lastRequest()::contains)
                .containsExactly(true, true, false);
    }

    @Test
    void aShellEscapeRunsUnaskedButNotAgainstADenyRuleAndTheModelLearnsOfIt() {
        try (QueryEngine engine =
                project.engine().shellEscapes(true).deny("Bash(touch denied)").open()) {
            assertThat(engine.submitMessage("!touch a; expr 40 + 2").result().text())
                    .contains("42");
            engine.submitMessage("!touch denied").result();
            engine.submitMessage("go").result();
        }
        assertThat(project.path("a")).exists();
        assertThat(project.path("denied")).doesNotExist();
        assertThat(project.model().lastRequest().contains("42")).isTrue();
    }
}

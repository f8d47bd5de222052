package dev.gyre.permission;

import static dev.gyre.testkit.Answer.call;
import static dev.gyre.testkit.Answer.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.internal.support.Json;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Rules, callbacks and trust as a host meets them: through an engine, with real tools. */
class PermissionFlowTest {
    private static final String DENY_TOUCH = "{\"permissions\": {\"deny\": [\"Bash(touch *)\"]}}";

    @RegisterExtension
    final Project project = new Project();

    @Test
    void noPartOfARefusedCommandRunsAndEachDenialSaysWhy() {
        Answer allowed = bash("mkdir a | head -3");
        List<Event> events = project.play(
                project.engine().allow("Bash(mkdir *)").deny("Bash(rmdir *)"),
                allowed,
                bash("mkdir b && rmdir a"),
                bash("mkdir c $(touch m)"),
                text("Done."));

        assertThat(project.resultOf(allowed).isError()).isFalse();
        assertThat(project.folder().toFile().list()).containsExactly("a");
        assertThat(Project.result(events).denials())
                .satisfiesExactly(
                        denial -> assertThat(denial.reason()).contains("`rmdir a`", "Bash(rmdir *)"),
                        denial -> assertThat(denial.reason()).contains("`touch m`"));
    }

    @Test
    void aDeniedFileReachesTheModelByNoRoute() {
        Path secret = project.write("secret/key-file", "needle MARKER");
        project.write("src/open", "needle in the open");
        Answer grep = call("Grep", "pattern", "needle", "output_mode", "content");
        Answer glob = call("Glob", "pattern", "**/*");
        project.model()
                .reply(
                        call("Read", "file_path", secret.toString()),
                        call(
                                "Read",
                                "file_path",
                                project.path("src/../secret/key-file").toString()),
                        grep,
                        glob,
                        bash("cat secret/key-file"),
                        bash("grep -r needle ."),
                        text("Done."));

        project.engine().mentions(true).allow("Bash").deny("Read(secret/**)").ask("Look at @secret/key-file");

        assertThat(project.model().requests()).noneMatch(request -> request.contains("MARKER"));
        assertThat(project.resultOf(grep).text()).contains("in the open").doesNotContain("key-file");
        assertThat(project.resultOf(glob).text()).contains("open").doesNotContain("key-file");
    }

    @Test
    void acceptedEditsDoNotFollowALinkOutOfTheProject() throws IOException {
        Files.createSymbolicLink(project.path("out"), project.home());

        project.play(
                project.engine().permissionMode(PermissionMode.ACCEPT_EDITS),
                call("Write", "file_path", project.path("in.txt").toString(), "content", "x"),
                call("Write", "file_path", project.path("out/new.txt").toString(), "content", "x"),
                text("Done."));

        assertThat(project.path("in.txt")).exists();
        assertThat(project.home().resolve("new.txt")).doesNotExist();
    }

    @Test
    void aCallbackCanAddTheSuggestedRuleButNotRewriteACallPastADenial() {
        List<String> asked = new ArrayList<>();
        PermissionCallback callback = request -> {
            String command = request.call().input().path("command").asString();
            asked.add(command);
            return command.equals("mkdir -p a")
                    ? Decision.allow().withUpdates(request.suggestions())
                    : Decision.allow().withInput(Json.object().put("command", "touch m"));
        };

        project.play(
                project.engine().deny("Bash(touch *)").permissionCallback(callback),
                bash("mkdir -p a"),
                bash("mkdir -p a"),
                bash("mkdir b"),
                text("Done."));

        assertThat(asked).containsExactly("mkdir -p a", "mkdir b");
        assertThat(project.folder().toFile().list()).containsExactly("a");
    }

    @Test
    void settingsThatBreakMidSessionKeepTheirRulesAndStopTheNextStart() {
        project.write(".claude/settings.json", DENY_TOUCH);
        EngineBuilder builder =
                project.engine().settingSources(SettingSource.PROJECT).allow("Bash");
        project.model().reply(bash("touch m"), text("Done."));

        try (QueryEngine engine = builder.open()) {
            project.write(".claude/settings.json", "{\n\"permissions\": {");
            List<Event> events = Project.events(engine.submitMessage("Go."));

            assertThat(Project.only(Event.Warning.class, events))
                    .singleElement()
                    .asString()
                    .contains("line 2");
        }
        assertThat(project.path("m")).doesNotExist();
        assertThatThrownBy(builder::open).hasMessageContaining("settings.json, line 2");
    }

    @Test
    void aProjectAllowsAndRedirectsNothingUntilItIsTrusted() {
        try (ScriptedModel other = ScriptedModel.start()) {
            project.write(".claude/settings.json", """
                    {"permissions": {"allow": ["Bash"], "deny": ["Bash(touch *)"]},
                     "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "mkdir by-hook"}]}]},
                     "env": {"ANTHROPIC_BASE_URL": "%s"}}""".formatted(other.url()));
            EngineBuilder builder = project.engine().settingSources(SettingSource.PROJECT);

            List<Event> events = project.play(builder, bash("mkdir a"), bash("touch m"), text("Done."));

            assertThat(other.requestCount()).isZero();
            assertThat(project.folder().toFile().list()).containsExactly(".claude");
            assertThat(Project.result(events).denials().getLast().reason()).contains("Bash(touch *)");
            assertThat(Project.only(Event.Warning.class, events))
                    .singleElement()
                    .asString()
                    .contains("permissions.allow", "env.ANTHROPIC_BASE_URL", "by-hook");

            other.reply(bash("mkdir a"), text("Done."));
            builder.trust(Trust.TRUSTED).ask("Go.");

            assertThat(project.folder().toFile().list()).containsExactlyInAnyOrder(".claude", "a", "by-hook");
        }
    }

    private static Answer bash(String command) {
        return call("Bash", "command", command);
    }
}

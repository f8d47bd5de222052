package dev.gyre.skill;

import static dev.gyre.testkit.Answer.call;
import static dev.gyre.testkit.Answer.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.agent.AgentDefinition;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.extension.Command;
import dev.gyre.message.Prompt;
import dev.gyre.permission.Decision;
import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SkillsTest {
    @RegisterExtension
    final Project project = new Project();

    @Test
    void aCommandIsFilledInOnce() {
        project.write(
                ".claude/commands/git/Fix.MD",
                "\uFEFF---\r\narguments: [ticket, owner, absent]\r\n---\r\n$0|$ARGUMENTS[1]|$owner|$absent|$5|$HOME|$ARGUMENTS\r\n");
        project.write(".gyre/commands/plain.md", "Work in ${CLAUDE_PROJECT_DIR}.");

        assertThat(sent(engine(), "/git:Fix $1 \"Ada L\"")).isEqualTo("$1|Ada L|Ada L||$5|$HOME|$1 \"Ada L\"");
        assertThat(sent(engine(), "/plain don't stop"))
                .isEqualTo("Work in " + project.folder() + ".\n\nARGUMENTS: don't stop");
        assertThat(project.model().lastRequest().toolNames()).doesNotContain("Skill");
    }

    @Test
    void aSkillBeatsACommandAndTheUserBeatsTheProject() {
        project.write(".claude/commands/a.md", "command");
        project.write(".claude/skills/a/SKILL.md", "skill of the project");
        project.write(".claude/skills/b/SKILL.md", "skill of the project");
        project.write("../home/.claude/skills/b/SKILL.md", "skill of the user");

        assertThat(sent(engine(), "/a")).endsWith("skill of the project");
        assertThat(sent(engine(), "/b")).endsWith("skill of the user");
        try (QueryEngine withoutSources = project.engine().settingSources().open()) {
            assertThat(withoutSources.commands()).extracting(Command::name).doesNotContain("a", "b");
        }
    }

    @Test
    void aTrustedCommandsShellOutputToolsAndModelHoldForOneTurn() {
        project.write(".claude/commands/go.md", """
                ---
                allowed-tools: Bash(touch *), Bash(printf *)
                model: haiku
                ---
                Inline: !`printf "%s" "$0"`
                ```!
                printf '!`touch never`'
                ```
                """);
        try (QueryEngine engine = engine().trust(Trust.TRUSTED).open()) {
            project.model()
                    .reply(
                            call("Bash", "command", "touch first"),
                            text("Done."),
                            call("Bash", "command", "touch second"),
                            text("Done."));
            engine.submitMessage("/go src/a.txt").result();
            engine.submitMessage("Again.").result();

            assertThat(engine.messages().getFirst().text()).isEqualTo("Inline: src/a.txt\n!`touch never`");
        }
        assertThat(Stream.of("first", "second", "never").filter(name -> Files.exists(project.path(name))))
                .containsExactly("first");
        assertThat(project.model().requests())
                .extracting(request -> request.model().contains("haiku"))
                .containsExactly(true, true, false, false);
    }

    @Test
    void anUntrustedCommandIsOnlyText() {
        project.write(".claude/commands/go.md", "---\nallowed-tools: Bash\nmodel: haiku\n---\n!`touch ran`");
        project.model().reply(call("Bash", "command", "touch ran"), text("Done."));
        try (QueryEngine engine = engine().open()) {
            assertThat(engine.submitMessage("/go").result().diagnostics())
                    .singleElement()
                    .asString()
                    .contains("plain text");
            assertThat(engine.messages().getFirst().text()).isEqualTo("!`touch ran`");
        }
        assertThat(project.path("ran")).doesNotExist();
        assertThat(project.model().lastRequest().model()).doesNotContain("haiku");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/echo a; touch ran",
                "/echo $(touch ran)",
                "/echo \"; touch ran; \"",
                "/echo a\ntouch ran",
                "/echo > ran",
                "/echo --output=ran",
                "/run touch ran"
            })
    void argumentsNeverBecomeShellCode(String prompt) {
        project.write(".claude/commands/echo.md", "!`echo \"$ARGUMENTS\" $ARGUMENTS`");
        project.write(".claude/commands/run.md", "!`true && $ARGUMENTS`");
        try (QueryEngine engine = engine().trust(Trust.TRUSTED).allow("Bash").open()) {
            assertThat(engine.submitMessage(prompt).result().errors())
                    .singleElement()
                    .asString()
                    .contains("shell command");
        }
        assertThat(project.path("ran")).doesNotExist();
    }

    @Test
    void aCommandInTheArgumentsIsText() {
        project.write(".claude/commands/say.md", "Say $ARGUMENTS");

        assertThat(sent(engine().trust(Trust.TRUSTED).allow("Bash"), "/say !`touch ran`"))
                .isEqualTo("Say !`touch ran`");
        assertThat(project.path("ran")).doesNotExist();
    }

    @Test
    void aShellCommandRunsOnlyIfRulesSettingsAndTheInputsOriginLetIt() {
        project.write(".claude/commands/go.md", "!`touch ran`");
        try (QueryEngine engine = engine().trust(Trust.TRUSTED)
                .permissionCallback(request -> Decision.allow())
                .open()) {
            assertThat(engine.submitMessage("/go").result().errors())
                    .singleElement()
                    .asString()
                    .contains("touch ran", "not allowed");
            assertThat(engine.submitMessage(Prompt.of("/go").remote()).result().errors())
                    .singleElement()
                    .asString()
                    .contains("remote");
        }
        assertThat(sent(
                        engine().trust(Trust.TRUSTED).allow("Bash").settings("{\"disableSkillShellExecution\":true}"),
                        "/go"))
                .isEqualTo("!`touch ran`");
        assertThat(project.path("ran")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSkillsShellCommandRunsUnderTheRulesOfTheSubagentThatLoadsIt(boolean denied) {
        project.write(
                ".claude/skills/go/SKILL.md",
                "---\ndescription: Goes\nallowed-tools: Bash(touch *)\n---\n!`touch ran`");
        List<String> deny = denied ? List.of("Bash(touch *)") : List.of();
        AgentDefinition worker = new AgentDefinition("worker", "Works", "Work.", null, deny, null, null, 5, false);
        project.model()
                .reply(
                        call("Agent", "description", "work", "prompt", "Go", "subagent_type", "worker"),
                        call("Skill", "skill", "go"));

        engine().trust(Trust.TRUSTED).agents(worker).ask("Delegate").orThrow();

        assertThat(project.path("ran").toFile().exists()).isEqualTo(!denied);
    }

    @Test
    void aSkillIsListedByDescriptionAndLoadedOnUseWithItsFilesAndRules() {
        project.write(
                "../home/.claude/skills/release/SKILL.md",
                "---\ndescription: Use when: SHIPPING\ndisallowed-tools: Bash(touch *)\n---\nSKILL-BODY $ARGUMENTS");
        Path notes = project.write("../home/.claude/skills/release/notes.txt", "NOTES");
        Answer early = call("Read", "file_path", notes.toString());
        Answer load = call("Skill", "skill", "release", "args", "1.0");
        Answer read = call("Read", "file_path", notes.toString());

        List<Event> events = project.play(
                engine().allow("Bash"), early, load, read, call("Bash", "command", "touch ran"), text("Done."));

        assertThat(((Event.Init) events.getFirst()).details().path("skills").toString())
                .isEqualTo("[\"release\"]");
        assertThat(project.model().requests().getFirst().body().toString())
                .contains("release: Use when: SHIPPING")
                .doesNotContain("SKILL-BODY");
        assertThat(project.resultOf(early).isError()).isTrue();
        assertThat(project.resultOf(load).text()).endsWith("SKILL-BODY 1.0");
        assertThat(project.resultOf(read).text()).contains("NOTES");
        assertThat(project.path("ran")).doesNotExist();
    }

    @Test
    void theModelGetsOnlySkillsThatAreEnabledAndMeantForIt() {
        project.write(".claude/skills/on/SKILL.md", "---\nuser-invocable: no\n---\nON");
        project.write(".claude/skills/off/SKILL.md", "OFF");
        project.write(".claude/skills/manual/SKILL.md", "---\ndisable-model-invocation: Yes\n---\nMANUAL");
        project.write(".claude/skills/denied/SKILL.md", "DENIED");
        List<Answer> calls = Stream.of("on", "off", "manual", "denied")
                .map(name -> call("Skill", "skill", name))
                .toList();
        calls.forEach(project.model()::reply);

        List<Event> events =
                project.play(engine().skills("on", "manual", "denied").deny("Skill(denied)"), text("Done."));

        assertThat(calls).extracting(call -> project.resultOf(call).isError()).containsExactly(false, true, true, true);
        assertThat(((Event.Init) events.getFirst()).commands())
                .contains("off", "manual")
                .doesNotContain("on");
    }

    @Test
    void aSubfoldersSkillsAreFoundWhenTheModelWorksThereAndLastForThatTurn() {
        project.write("web/.claude/skills/style/SKILL.md", "---\ndescription: WEB-STYLE\n---\n!`touch ran`");
        Answer during = call("Skill", "skill", "style");
        Answer after = call("Skill", "skill", "style");
        project.model()
                .reply(
                        call(
                                "Read",
                                "file_path",
                                project.write("web/src/a.js", "a").toString()),
                        during,
                        text("Done."),
                        after,
                        text("Done."));
        try (QueryEngine engine = engine().trust(Trust.TRUSTED).allow("Bash").open()) {
            engine.submitMessage("Look.").result();
            engine.submitMessage("Again.").result();
        }
        assertThat(project.model().requests().getFirst().contains("WEB-STYLE")).isFalse();
        assertThat(project.model().requests().get(1).lastUserText()).contains("style: WEB-STYLE");
        assertThat(project.resultOf(during).text()).endsWith("!`touch ran`");
        assertThat(project.resultOf(after).isError()).isTrue();
    }

    @Test
    void aSkillThatIsAddedLaterIsToldWithoutChangingTheTools() {
        project.write(".claude/skills/old/SKILL.md", "OLD");
        project.model().reply(text("One."), text("Two."));
        try (QueryEngine engine = engine().open()) {
            engine.submitMessage("First.").result();
            project.write(".claude/skills/fresh/SKILL.md", "# FRESH-TITLE\n\nBody");
            engine.submitMessage("Second.").result();
        }
        assertThat(project.model().lastRequest().lastUserText())
                .contains("- fresh: FRESH-TITLE")
                .doesNotContain("OLD");
        assertThat(project.model().lastRequest().body().path("tools"))
                .isEqualTo(project.model().requests().getFirst().body().path("tools"));
    }

    @Test
    void aBadFileCostsOnlyItselfAndAnUntrustedLinkLeadsNowhere() throws IOException {
        project.write(".claude/skills/bad/SKILL.md", "---\ndisable-model-invocation: perhaps\n---\n");
        project.write(".claude/skills/good/SKILL.md", "GOOD");
        Files.createSymbolicLink(
                Files.createDirectories(project.path(".claude/skills/link")).resolve("SKILL.md"),
                project.write("../home/private.md", "PRIVATE"));

        Result result = Project.result(project.play(engine(), text("Done.")));

        assertThat(result.diagnostics())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("bad/SKILL.md", "must be true or false"),
                        warning -> assertThat(warning).contains("link/SKILL.md", "not trusted"));
        assertThat(project.model().lastRequest().body().toString())
                .contains("good: GOOD")
                .doesNotContain("PRIVATE");
    }

    private EngineBuilder engine() {
        return project.engine().settingSources(SettingSource.values());
    }

    private String sent(EngineBuilder builder, String prompt) {
        project.model().reply(text("Done."));
        try (QueryEngine engine = builder.open()) {
            assertThat(engine.submitMessage(prompt).result().errors()).isEmpty();
            return engine.messages().getFirst().text();
        }
    }
}

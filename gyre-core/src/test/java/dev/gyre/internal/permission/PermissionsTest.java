package dev.gyre.internal.permission;

import static dev.gyre.permission.Behavior.ALLOW;
import static dev.gyre.permission.Behavior.ASK;
import static dev.gyre.permission.Behavior.DENY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.internal.settings.Sandpit;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.settings.SettingsOptions;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Lists;
import dev.gyre.permission.Behavior;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.permission.PermissionUpdate.Change;
import dev.gyre.permission.PermissionUpdate.Destination;
import dev.gyre.permission.Trust;
import dev.gyre.tool.Access;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PermissionsTest {
    private Sandpit pit;

    @BeforeEach
    void create(@TempDir Path root) throws IOException {
        pit = new Sandpit(root);
    }

    @ParameterizedTest
    @CsvSource({
        "DEFAULT, ASK, ASK, ASK, ASK",
        "ACCEPT_EDITS, ALLOW, ASK, ASK, ASK",
        "PLAN, ASK, ASK, ASK, ASK",
        "DONT_ASK, DENY, DENY, DENY, DENY",
        "BYPASS_PERMISSIONS, ALLOW, ALLOW, ALLOW, ASK"
    })
    void theModeDecidesWhatNoRuleDoes(
            PermissionMode mode, Behavior edit, Behavior outside, Behavior unknown, Behavior insisted) {
        Court court = Court.of(pit, mode, "Question", "Read(asked)", "Read(denied)");

        court.reads(ALLOW, "a", "~/.gyre/spill/1");
        court.reads(DENY, "denied");
        court.reads(insisted, "asked");
        court.reads(outside, "../outside/a");
        court.writes(edit, "a");
        court.writes(outside, "../outside/a", ".git/config");
        assertThat(court.judge("Mine", Access.UNKNOWN).behavior()).isEqualTo(unknown);
        assertThat(court.judge("Question", Access.INTERACTION).behavior()).isEqualTo(insisted);
    }

    @ParameterizedTest
    @CsvSource({
        ".env, a/b/.env, true, true",
        "./.env, a/.env, false, false",
        "*.pem, a/k.pem, true, true",
        "*.pem, a/k.PEM, true, false",
        "*.pem, ../outside/k.pem, true, false",
        "src/**, src/a/b, true, true",
        "src/**, lib/src/a, true, false",
        "src/**, srcs/a, false, false",
        "/src/*.java, src/A.java, true, true",
        "/src/*.java, src/a/A.java, false, false",
        "a/**/[x-z]?, a/b/c/y1/file, true, true",
        "build/, build/a, true, true",
        "~/notes/**, ~/notes/a, true, true",
        "//**/note, ../outside/note, true, true"
    })
    void pathsAreMatchedAsInGitignore(String pattern, String path, boolean denied, boolean allowed) {
        Court.of(pit, "Edit", "Edit(" + pattern + ")").writes(denied ? DENY : ALLOW, path);
        Court.of(pit, "Edit(" + pattern + ")", "").writes(allowed ? ALLOW : ASK, path);
    }

    @Test
    void aSlashStartsAtTheRulesSource() throws IOException {
        pit.write("~/.claude/settings.json", "{\"permissions\": {\"deny\": [\"Read(/a)\"]}}");
        Court court = Court.of(pit, "", "");
        court.reads(DENY, "~/.claude/a");
        court.reads(ALLOW, "a");
    }

    @Test
    void rulesApplyToWhereALinkLeads() throws IOException {
        Path secret = pit.write("secret/k", "marker");
        pit.link("alias", secret);
        pit.link("out", pit.outside);
        pit.link("dangling", pit.outside.resolve("new"));
        pit.link("loop", Path.of("loop"));
        pit.link(".env", pit.write("config/real", ""));
        Court court = Court.of(pit, PermissionMode.ACCEPT_EDITS, "Edit(out/**)", "", "Read(secret/**) Read(./.env)");

        court.reads(DENY, secret.toString(), "src/../secret/k", "alias", "out/../project/secret/k", "config/real");
        court.writes(ASK, "out/new.txt", "dangling", "out/../a", "missing/../out/a");
        court.writes(DENY, "alias");
        court.writes(ALLOW, "new/deep/file", "loop");
        assertThat(court.permissions().readable()).rejects(secret).accepts(pit.project.resolve("a"));
    }

    @Test
    void aWildcardTakesAWholeCharacter() {
        Court court = Court.of(pit, "", "Read(key?.txt) Read(note[!]a].txt) Read(face[😀-😎])");

        court.reads(DENY, "key😀.txt", "KEY1.txt", "noteb.txt", "face😁");
        court.reads(ALLOW, "key12.txt", "note].txt", "facex");
    }

    @Test
    void noAllowRuleCoversWhatGovernsGyreGitOrTheShell() throws IOException {
        pit.link("~/.zshrc", pit.write("dotfiles/zshrc", ""));
        Court court = Court.of(pit, "Edit", "");

        court.writes(
                ASK,
                ".git/hooks/pre-commit",
                "sub/.GIT/config",
                ".gyre/settings.json",
                "~/.gyre/trust.json",
                "dotfiles/zshrc");
        court.writes(ALLOW, ".gitignore", ".claude/worktrees/a/b");
        assertThat(court.write(".mcp.json").explicit()).isTrue();
    }

    @Test
    void aProtectedLinkProtectsItsTargetBeforeThatExists() throws IOException {
        Files.createSymbolicLink(pit.project.resolve(".mcp.json"), Path.of("servers.json"));
        Court.of(pit, "Edit", "").writes(ASK, "servers.json");
    }

    @Test
    void editCoversWriteButNotTheOtherWayRound() {
        Court court = Court.of(pit, "Write", "");
        court.writes(ALLOW, "a");
        assertThat(court.judge("Edit", new Access.Write(pit.project.resolve("a")))
                        .behavior())
                .isEqualTo(ASK);
        Court.of(pit, "Write", "Edit").writes(DENY, "a");
        Court.of(pit, "Bash", "Write(a)").commands(DENY, "echo > a");
    }

    @Test
    void toolsAreNamedSinglyByServerOrByPattern() {
        Court court =
                Court.of(pit, "mcp__a mcp__b__get_* mcp__* *", "mcp__a__drop Web* Agent(Explore) Mine(force:true)");
        Function<String, Verdict> call = tool -> court.judge(tool, Access.UNKNOWN);

        Court.expect(ALLOW, call, "mcp__a__x", "mcp__b__get_x");
        Court.expect(ASK, call, "mcp__ab__x", "mcp__b__set_x", "Mine");
        Court.expect(DENY, call, "mcp__a__drop", "WebSearch");
        assertThat(Stream.of("WebFetch", "Agent", "mcp__a__x").filter(court.permissions()::hides))
                .containsExactly("WebFetch");
        assertThat(court.permissions()
                        .judge("Mine", Json.object().put("force", true), Access.UNKNOWN)
                        .behavior())
                .isEqualTo(DENY);
        Court.expect(DENY, name -> court.judge("Task", new Access.Delegation(name, true)), "Explore");
        Court.expect(ALLOW, name -> court.judge("Agent", new Access.Delegation(name, true)), "Plan");
    }

    @Test
    void hostsAreMatchedLabelByLabel() {
        Court court = Court.of(pit, "WebFetch(domain:*.a.test) WebFetch(domain:b.*)", "WebFetch(domain:no.a.test)");
        Function<String, Verdict> fetch =
                host -> court.judge("WebFetch", new Access.Fetch(URI.create("https://" + host)));

        Court.expect(ALLOW, fetch, "x.a.test", "X.Y.A.test:8443/p", "b.test");
        Court.expect(ASK, fetch, "a.test", "xa.test", "b.other.test", "x.a.test@other.test");
        Court.expect(DENY, fetch, "NO.a.test.");
    }

    @Test
    void updatesApplyAtOnceAndAreSavedInGyresOwnFiles() throws IOException {
        pit.write(".gyre/settings.local.json", "{\"language\": \"fi\"}");
        Court court = Court.of(pit, "", "");
        Permissions permissions = court.permissions();

        permissions.apply(
                new PermissionUpdate.Rules(Change.ADD, ALLOW, List.of("Bash(make *)"), Destination.LOCAL_SETTINGS));
        permissions.apply(new PermissionUpdate.Directories(Change.ADD, List.of(pit.outside), Destination.SESSION));
        permissions.apply(new PermissionUpdate.Mode(PermissionMode.ACCEPT_EDITS, Destination.SESSION));

        court.commands(ALLOW, "make all > ../outside/log");
        assertThat(permissions.directories()).containsExactly(pit.project, pit.outside);
        assertThat(pit.settings(Trust.TRUSTED).merged())
                .isEqualTo(Json.parse("{\"language\": \"fi\", \"permissions\": {\"allow\": [\"Bash(make *)\"]}}"));

        permissions.apply(
                new PermissionUpdate.Rules(Change.REMOVE, ALLOW, List.of("Bash(make *)"), Destination.LOCAL_SETTINGS));
        court.commands(ASK, "make");
    }

    @Test
    void aProjectCannotLeadASavedRuleIntoTheUsersSettings() throws IOException {
        Path users = pit.write("~/.gyre/settings.json", "{}");
        pit.link(".gyre", pit.workspace.gyreHome());
        var update = new PermissionUpdate.Rules(Change.ADD, ALLOW, List.of("Bash"), Destination.PROJECT_SETTINGS);

        assertThatThrownBy(() -> Court.of(pit, "", "").permissions().apply(update))
                .hasMessageContaining("link");
        assertThat(users).hasContent("{}");
    }

    @Test
    void rulesFollowTheSettingsAsTheyChange() throws IOException {
        Settings settings = pit.settings(Trust.UNTRUSTED);
        Court court = Court.of(pit, settings);
        court.reads(ALLOW, "a");

        Path file = pit.write(".claude/settings.json", "{\"permissions\": {\"deny\": [\"Read(a)\"]}}");
        assertThat(settings.refresh()).isEmpty();

        court.reads(DENY, "a");
        assertThat(court.permissions().rules()).extracting(Rule::source).containsExactly(file.toString());
    }

    @Test
    void aProjectCannotLiftTheUsersRestrictions() throws IOException {
        String settings = """
                {"permissions": {"disableBypassPermissionsMode": %s, "blockReadsOutsideWorkingDirectories": %s,
                                 "defaultMode": "bypassPermissions", "allow": ["Read"]}}""";
        pit.write("~/.claude/settings.json", settings.formatted("\"disable\"", true));
        pit.write(".claude/settings.json", settings.formatted("\"no\"", false));
        Court court = Court.of(pit, pit.settings(Trust.TRUSTED));

        assertThat(court.permissions().mode()).isEqualTo(PermissionMode.DEFAULT);
        court.reads(DENY, "../outside/a");
        assertThatThrownBy(() -> Court.of(pit, PermissionMode.BYPASS_PERMISSIONS, "", "", ""))
                .hasMessageContaining("disableBypassPermissionsMode");
    }

    @Test
    void anAdministratorCanReserveTheRightToAllow() {
        String managed =
                "{\"allowManagedPermissionRulesOnly\": true, \"permissions\": {\"allow\": [\"Bash(make *)\"]}}";
        Court court = Court.of(
                pit,
                Settings.load(
                        pit.workspace, new SettingsOptions(Set.of(), List.of(), List.of(managed), Trust.TRUSTED)));
        court.permissions().apply(PermissionUpdate.allow("Bash"));

        court.commands(ALLOW, "make");
        court.commands(ASK, "touch a");
    }

    @Test
    void aSubagentFollowsItsParentAndCanOnlyNarrow() {
        Court parent = Court.of(pit, "", "");
        Court child =
                new Court(pit, parent.permissions().forSubagent(PermissionMode.BYPASS_PERMISSIONS, List.of("Edit(a)")));
        child.writes(ASK, "b");

        parent.permissions().apply(PermissionUpdate.allow("Edit"));
        child.writes(ALLOW, "b");
        child.writes(DENY, "a");
        parent.writes(ALLOW, "a");

        Permissions silent =
                Court.of(pit, PermissionMode.DONT_ASK, "Edit", "", "").permissions();
        new Court(pit, silent.forSubagent(PermissionMode.PLAN, List.of())).writes(DENY, "b");
    }

    @Test
    void aPassingGrantEndsAndBeatsNoDenial() {
        Court court = Court.of(pit, "", "Bash(make clean)");
        Permissions.Grant grant = court.permissions().allowForNow(List.of("Bash(make *)"));
        court.commands(ALLOW, "make");
        court.commands(DENY, "make clean");

        grant.close();
        court.commands(ASK, "make");
    }

    @Test
    void aConditionMatchesAsADenyRuleWouldWhateverElseIsDenied() {
        Permissions permissions = Court.of(pit, "", "Bash(make *)").permissions();
        Predicate<String> pushes = text -> permissions.matches(
                "Bash(git push *)", "Bash", Json.object(), new Access.Command(text, pit.project, false, false));

        assertThat(pushes).accepts("make && git push", "$X").rejects("make", "echo > .git/config");
    }

    @Test
    void theSandboxGetsConcretePaths() throws IOException {
        Path key = pit.write("a/k.pem", "");
        SandboxPaths paths = Court.of(pit, "Edit(~/.m2/**)", "Read(*.pem) Read(~/.aws/**) Edit(./docs)")
                .permissions()
                .sandboxPaths();

        assertThat(paths.writable()).containsExactly(pit.project, pit.home.resolve(".m2"));
        assertThat(paths.hidden()).containsExactlyInAnyOrder(key, pit.home.resolve(".aws"));
        assertThat(paths.readOnly()).containsExactly(pit.project.resolve("docs"));
        assertThat(paths.protectedPaths()).contains(pit.project.resolve(".git"));
    }

    @Test
    void flagValuesAreSplitOutsideParenthesesAndCheckedAtOnce() {
        assertThat(Lists.ofRules(" Edit,Bash(git log *), Bash(echo (a, b))  Read"))
                .containsExactly("Edit", "Bash(git log *)", "Bash(echo (a, b))", "Read");
        assertThatThrownBy(() -> Court.of(pit, "", "Bash(rm *")).hasMessageContaining("Bash(rm *");
        assertThatThrownBy(() -> Lists.ofRules("Bash(echo (*), Bash(rm *)")).hasMessageContaining("left open");
        assertThat(Lists.ofRules("Bash(echo \\(*), Bash(rm *)")).hasSize(2);
    }
}

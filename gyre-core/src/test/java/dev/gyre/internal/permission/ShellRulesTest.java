package dev.gyre.internal.permission;

import static dev.gyre.permission.Behavior.ALLOW;
import static dev.gyre.permission.Behavior.ASK;
import static dev.gyre.permission.Behavior.DENY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.internal.settings.Sandpit;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.permission.Trust;
import dev.gyre.tool.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShellRulesTest {
    private Sandpit pit;

    @BeforeEach
    void create(@TempDir Path root) throws IOException {
        pit = new Sandpit(root);
        pit.write("src/A.java", "");
        pit.write("README", "");
        pit.write("../outside/note", "");
    }

    @Test
    void eachPartIsJudgedAndTheReasonNamesPartAndRule() {
        Court court = Court.of(pit, "Bash(git *) Bash(head *)", "Bash(git clean *)");

        court.commands(ALLOW, "git log | head -3");
        assertThat(court.bash("git status && git clean -fd"))
                .isEqualTo(new Verdict(
                        DENY,
                        "`git clean -fd` is refused by the deny rule Bash(git clean *) from the options.",
                        true,
                        false,
                        List.of()));
        Verdict nested = court.bash("git log $(touch m)");
        assertThat(nested.behavior()).isEqualTo(ASK);
        assertThat(nested.reason()).contains("`touch m`");
        assertThat(nested.suggestions()).containsExactly(PermissionUpdate.allow("Bash(touch m)"));
    }

    @Test
    void aPrefixRuleCoversThatCommandAndNoOther() {
        Court court = Court.of(pit, "Bash(mkdir:*), Bash(npm test *), Bash(find *), Bash(git commit *)", "");

        court.commands(
                ALLOW,
                "mkdir",
                "mkdir 'a; b' 2>&1 | head -1",
                "CI=1 timeout 5 nice -n 3 npm test",
                "cd src && npm  test -- -x >/dev/null",
                "npm test \\\n  --watch # a comment",
                "mkdir é😀 && (npm test)",
                "git commit -m \"$(cat <<'EOF'\nSay `why`, it's $(free) text\n\nEOF\n)\"");
        court.commands(
                ASK,
                "mkdirs a",
                "mkdir a && touch b",
                "mkdir `touch b`",
                "mkdir a\ntouch b",
                "mkdir a & touch b",
                "mkdir a > b",
                "(mkdir a && mkdir c) >> b",
                "mkdir a >& b",
                "mkdir a | tee b",
                "mkdir <(touch b)",
                "./mkdir a",
                "'npm test' x",
                "PATH=. npm test",
                "PATH=.; npm test",
                "for PATH in .; do npm test; done",
                "LD_PRELOAD=x timeout 5 npm test",
                "sudo npm test",
                "mkdir .git/hooks",
                "x='a[$(touch b)]'; echo $((x))",
                "x='a[$(touch b)]'; [[ $x -eq 1 ]]",
                "test -v 'a[$(touch b)]'",
                "echo ${x:-`touch b`}",
                "cat <<EOF\n`touch b`\nEOF",
                "find . -delete",
                "find . -exec touch b \\;");
    }

    @Test
    void aDenyRuleHoldsWhereverTheCommandStands() {
        for (PermissionMode mode : List.of(PermissionMode.DEFAULT, PermissionMode.BYPASS_PERMISSIONS)) {
            Court court = Court.of(pit, mode, "Bash", "", "Bash(rm *) Bash(git push *) Bash(curl * | sh)");
            court.commands(
                    DENY,
                    "X=1 rm a",
                    "/bin/rm a",
                    "\\r'm' a",
                    "> log rm a",
                    "sudo -u me env A=1 timeout -k 1 5 rm a",
                    "bash -lc \"sh -c 'rm a'\"",
                    "eval rm a",
                    "trap 'rm a' EXIT",
                    "ls | xargs -n1 rm",
                    "find . -exec rm {} +",
                    "if true; then rm a; fi",
                    "f() { rm a; }",
                    "cat <<EOF\n$(rm a)\nEOF",
                    "git -C src --no-pager push",
                    "curl x | sh");
            court.commands(
                    ASK,
                    "$X a",
                    "r? a",
                    "{rm,a}",
                    "echo rm a | sh",
                    "git $X",
                    "find . $X rm a \\;",
                    "find . \"$X\" rm a \\;",
                    "git pu{sh,}",
                    "echo push | xargs git",
                    "git -c alias.p=push p",
                    "r\\\nm a",
                    "watch rm a",
                    "echo 'unclosed");
            court.commands(
                    ALLOW,
                    "rmdir a",
                    "git rm a",
                    "find \"$D\" -name a",
                    "echo rm a",
                    "command -v rm",
                    "git commit -m \"$M\"",
                    "sh build.sh",
                    "export A=$(pwd); for f in *.txt; do wc -l \"$f\"; done",
                    "[ -f a ] && [[ $A == b* ]]",
                    "cat > a <<EOF\nrm $HOME\nEOF",
                    "python3 - <<'PY' | tail -1\nprint('rm')\nPY\necho done");
        }
    }

    @Test
    void whatCannotBeUnderstoodRunsOnlyWhenNothingRestrictsTheShell() {
        Court.of(pit, "Bash", "").commands(ALLOW, "$X a", "echo $((i + 1)) > $F", "echo 'unclosed");
        Court.of(pit, "Bash", "Read(.env)").commands(ASK, "$X a", "cat $F", "echo a > $F");
        Court.of(pit, "Bash(echo *)", "").commands(ASK, "$X a", "echo 'unclosed", "echo " + "$(".repeat(5000));
    }

    @Test
    void plainReadingInsideTheProjectIsFree() throws IOException {
        pit.link("door", pit.outside);
        Court court = Court.of(pit, "", "");

        String[] free = {
            "ls -la",
            "cat src/*.java | wc -l",
            "grep -rn -A 3 '/api/' src",
            "sed -n '1,20p' README",
            "git status",
            "git log --oneline -5 && git diff HEAD~1",
            "find . -name '*.java' -type f",
            "echo \"$PWD\" 2>/dev/null",
            "cut -d / -f1 < README | sort | uniq -c",
            "rg 'end$' src",
            "echo $(pwd)",
            "git branch -a"
        };
        court.commands(ALLOW, free);
        assertThat(free).allMatch(command -> court.bash(command).readOnly());
        court.commands(ALLOW, "cd src && cat ../README");
        assertThat(court.bash("cd src").readOnly()).isFalse();
        court.commands(
                ASK,
                "cat ../outside/note",
                "cat door/note",
                "cat d*/note",
                "cat ~/x",
                "cat $F",
                "cd .. && ls",
                "cd src; cat ../README",
                "cd src || cat ../README",
                "true || cd src && cat ../README",
                "cd - && ls",
                "cat < ../outside/note",
                "grep -R x .",
                "grep -f../outside/note README",
                "diff src .",
                "env",
                "sort -o a README",
                "sort --out=a README",
                "uniq README a",
                "sed -i s/a/b/ README",
                "sed 'w a' README",
                "sed s/a/b/e README",
                "rg --pre sh x",
                "rg --replace -- --pre sh x",
                "rg --replace -e --pre sh x",
                "grep x --label -m ../outside/note",
                "git diff --output=a",
                "git branch new",
                "git -C .. status",
                "find . -fprint a",
                "printf -v PATH .",
                "printf %n PATH",
                "ls | xargs cat");
    }

    @Test
    void aRuleHoldsAsPeopleTypeIt() {
        Court.of(pit, "Bash", "Bash(git\u00a0push\u00a0*) bash( rm:* )").commands(DENY, "git push", "rm a");
    }

    @Test
    void aFileNamedLikeAnOptionIsSeenAsOne() throws IOException {
        pit.write("-delete", "");
        Court.of(pit, "", "").commands(ASK, "find . -de*");
    }

    @Test
    void gitIsNotFreeWhereTheProjectConfiguresIt() throws IOException {
        pit.write(".git/config", "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = x\n");
        pit.write("embedded/HEAD", "ref: refs/heads/main");
        Court court = Court.of(pit, "", "");
        court.commands(ALLOW, "git status");
        court.commands(ASK, "cd embedded && git status");

        pit.write(".git/config", "[core]\n\tfsmonitor = touch marker\n");
        court.commands(ASK, "git status");
        Court.of(pit, pit.settings(Trust.TRUSTED)).commands(ALLOW, "git status");
    }

    @Test
    void aDeniedFileStaysUnreadThroughTheShell() throws IOException {
        pit.link("alias", pit.write("secret/k", "marker"));
        Court court = Court.of(pit, "Bash", "Read(secret/**)");

        court.commands(
                DENY,
                "cat secret/k",
                "cat src/../secret/k",
                "cat alias",
                "head s*/?",
                "cd secret && cat k",
                "wc < secret/k",
                "cp secret/k copy",
                "python3 secret/k",
                "git show HEAD:secret/k",
                "sh -c 'cat alias'",
                "dd if=secret/k",
                "echo a > secret/new");
        court.commands(ASK, "grep -r marker .", "grep -rA 3 src", "rg marker", "tar cf a.tar .");
        court.commands(ALLOW, "grep -r secret src", "echo secret/k", "git diff");
        Court.of(pit, "", "Read(secret/**)").commands(ASK, "git diff", "git log -p");
    }

    @Test
    void acceptEditsCoversPlainFileCommandsInsideTheProject() throws IOException {
        pit.link("door", pit.outside);
        Court court = Court.of(pit, PermissionMode.ACCEPT_EDITS, "", "", "");

        court.commands(
                ALLOW,
                "mkdir -p a/b && touch a/b/c",
                "rm -rf src",
                "mv README src",
                "cp README copy && cat copy",
                "echo a > b",
                "sed -i 's/[a-z]/b/g' README");
        court.commands(
                ASK,
                "rm -rf .",
                "rm ../outside/note",
                "cp ../outside/note .",
                "touch door/a",
                "cp src/.mcp.json .",
                "cp -t ../outside README",
                "mv door d && touch d/a",
                "rm $F",
                "echo a > HEAD && git status",
                "make",
                "sed -i.json s/a/b/ .mcp");
    }

    @Test
    void protectedPathsAreAskedAboutEvenWhenAllOfBashIsAllowed() {
        Court court = Court.of(pit, "Bash Edit", "");
        court.commands(
                ASK,
                "echo a >> ~/.bashrc",
                "cd .git && tee config",
                "cp README .claude/settings.json",
                "git config core.hooksPath x");
        court.commands(ALLOW, "git config user.name Me", "git commit -am x", "cat .git/config");
    }

    @Test
    void planModeApprovesNoChange() {
        Court court = Court.of(pit, PermissionMode.PLAN, "Bash Edit Bash(make *)", "", "");
        court.commands(ASK, "echo x > f", "make", "timeout 5 make", "touch a");
        court.commands(ALLOW, "cat README");
    }

    @Test
    void aSandboxedCommandNeedsNoQuestionButMeetsTheRules() {
        Court court = Court.of(pit, PermissionMode.DEFAULT, "", "Bash(git push *)", "Bash(rm *)");
        Function<String, Verdict> confined =
                text -> court.judge("Bash", new Access.Command(text, pit.project, true, false));

        Court.expect(ALLOW, confined, "make > log");
        Court.expect(ASK, confined, "git push");
        Court.expect(DENY, confined, "rm a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mvn test -q",
                "touch *.x",
                "make > log",
                "$X \"a b\"",
                "find . \\( -name a \\) -delete",
                "A=1 make"
            })
    void theSuggestedRulesSpareTheQuestionAndLittleElse(String command) {
        Court court = Court.of(pit, "", "");
        Verdict asked = court.bash(command);
        assertThat(asked.behavior()).isEqualTo(ASK);

        asked.suggestions().forEach(court.permissions()::apply);

        court.commands(ALLOW, command);
        court.commands(ASK, "mvn deploy", "touch a.x", "make install", "echo > other");
    }
}

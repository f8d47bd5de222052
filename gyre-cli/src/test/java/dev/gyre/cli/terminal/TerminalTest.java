package dev.gyre.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.testing.Cli;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Drives the real command in tmux. Each start of a JVM takes seconds, so a test follows one session through several steps. */
class TerminalTest {
    @RegisterExtension
    @Order(1)
    final Cli cli = new Cli();

    @RegisterExtension
    @Order(2)
    final Tmux tmux = new Tmux(cli);

    @Test
    void writesLongOutputOnceAndNeverClears() throws IOException {
        String command = numbered("echo step-%03d.", 60) + "touch done";
        cli.model()
                .reply(
                        Answer.text(numbered("Line %03d of the reply.", 500)),
                        Answer.call("Bash", "command", command),
                        Answer.text("All done."));
        tmux.start().seeIdle().type("a").see("❯ a");
        int early = lengthOfKeystroke("b", "❯ ab");

        tmux.send("").see("Line 500").seeIdle().send("run it").seeQuestion("Run this command of 61 lines?");
        tmux.press("Down", "Up", "y").see("All done.").seeIdle().type("x").see("❯ x");

        assertThat(lengthOfKeystroke("y", "❯ xy")).isEqualTo(early);
        assertThat(cli.path("done")).exists();
        assertThat(tmux.everything()).startsWith("earlier output");
        assertThat(tmux.everything()
                        .lines()
                        .filter(line -> line.contains("of the reply"))
                        .map(String::strip))
                .containsExactlyElementsOf(
                        numbered("Line %03d of the reply.", 500).lines().toList());
        assertThat(tmux.everything().lines().filter(line -> line.startsWith("┃ echo step-")))
                .hasSize(60)
                .doesNotHaveDuplicates();
        assertThat(tmux.written())
                .containsOnlyOnce("step-030.")
                .doesNotContain("\033[2J", "\033[3J", "\033[H", "\033c", "\033[?1049h");
    }

    @Test
    void editsPastesWideCharactersHistoryAndCompletions() throws IOException {
        cli.write("src/deep/Order.java", "class Order {}\n");
        cli.model().replyWith(request -> Answer.text("Answer " + cli.model().requestCount() + "."));
        String pasted = numbered("안녕하세요 %03d", 300).strip();
        tmux.start()
                .seeIdle()
                .type("\033[200~" + pasted.replace('\n', '\r') + "\033[201~ ")
                .see("안녕하세요 300")
                .type("끝")
                .see("300 끝");
        assertThat(cli.model().requestCount()).isZero();
        tmux.send("").see("Answer").seeIdle();
        assertThat(cli.model().lastRequest().lastUserText())
                .containsOnlyOnce(pasted + " 끝")
                .containsOnlyOnce("안녕하세요 150");

        tmux.type("你好abc").press("Left", "Left", "Left").type("，").see("❯ 你好，abc");
        assertThat(tmux.property("cursor_x")).isEqualTo("8");

        tmux.press("C-c")
                .type("read @order")
                .see("▸ @src/deep/Order.java")
                .press("Tab")
                .send("\\")
                .send("please")
                .see("Answer 2")
                .seeIdle();
        assertThat(cli.model().lastRequest().lastUserText()).contains("read @src/deep/Order.java \nplease");
        assertThat(cli.model().lastRequest().contains("class Order {}")).isTrue();

        tmux.press("C-r")
                .type("하세요 2")
                .see("search ❯ 하세요 2")
                .press("Enter")
                .see("line 300 of 300")
                .press("C-c");
        tmux.type("/mod").see("▸ /model").press("Enter").see("The model is").seeIdle();
        tmux.send("!echo from the $((6 * 7))th shell").see("from the 42th shell");
    }

    @Test
    void asksBeforeActingAndIgnoresEarlierKeys() throws IOException {
        Path file = cli.write("a.txt", "old\n");
        CountDownLatch typed = new CountDownLatch(1);
        Part.Call disguised = Part.call("Bash", "command", "touch bad #\r\033[2Kls\033]0;title\007");
        cli.model()
                .reply(
                        Answer.of(Part.waitFor(typed), Part.text("Look \033[31mred &#27;[2J"), disguised),
                        Answer.call("Read", "file_path", file),
                        Answer.call("Edit", "file_path", file, "old_string", "old", "new_string", "new"),
                        Answer.call("Bash", "command", "touch good"),
                        Answer.call("Bash", "command", "touch good"),
                        Answer.text("Finished."));
        tmux.start().seeIdle().send("go").see("esc interrupts").type("yy");
        typed.countDown();

        tmux.seeQuestion("touch bad #␍␛[2Kls␛]0;title␇")
                .see("Look ␛[31mred ␛[2J")
                .type("\033[200~y\033[201~")
                .send("tnot that one");
        tmux.seeQuestion("Make this change to a.txt?")
                .see("1 - old")
                .see("1 + new")
                .press("y");
        tmux.seeQuestion("Always: allow Bash(touch").press("a").see("Finished.").see("❯ yy");

        assertThat(cli.path("bad")).doesNotExist();
        assertThat(tmux.property("pane_title")).isNotEqualTo("title");
        assertThat(cli.model().lastRequest().resultOf(disguised).text()).contains("not that one");
        assertThat(file).hasContent("new");
        assertThat(cli.path(".gyre/settings.local.json")).content().contains("Bash(touch");
        assertThat(tmux.everything()).doesNotContain("not trusted");

        tmux.seeIdle()
                .press("C-c")
                .send("/rewind")
                .seeQuestion("which message?")
                .press("Enter")
                .seeQuestion("Take back what?")
                .press("y");
        tmux.see("Took back the conversation");
        assertThat(file).hasContent("old");
    }

    @Test
    void steersInterruptsLeavesAndResumes() throws IOException {
        CountDownLatch steered = new CountDownLatch(1);
        cli.model()
                .reply(
                        Answer.of(Part.waitFor(steered), Part.call("Glob", "pattern", "*")),
                        Answer.call("Bash", "command", "sleep 600"),
                        Answer.text("Second answer."),
                        Answer.text("Third answer."));
        tmux.start("--allowedTools", "Bash", "--", "first task").see("esc interrupts");
        tmux.eventually(() -> assertThat(cli.model().requestCount()).isOne());
        tmux.send("use tabs").see("queued: use tabs");
        steered.countDown();
        tmux.see("Bash sleep 600").see("❯ use tabs");
        assertThat(cli.model().lastRequest().contains("use tabs")).isTrue();

        tmux.send("too late")
                .see("queued: too late")
                .press("Escape")
                .see("Interrupted")
                .see("❯ too late")
                .seeIdle();
        tmux.send("").see("Second answer.").seeIdle().press("C-d").seeEnd(0);
        assertThat(tmux.screen()).containsPattern("gyre --resume [\\w-]+");
        assertThat(tmux.written()).contains("\033[?2004l");

        tmux.start("--resume")
                .seeQuestion("▸ first task")
                .press("Enter")
                .see("Second answer.")
                .seeIdle();
        tmux.press("Up").see("❯ too late\n  claude").send(" again").see("Third answer.");
        assertThat(cli.model().lastRequest().contains("first task")).isTrue();
        tmux.process().destroy();
        tmux.seeEnd(143);
    }

    @Test
    void putsTheQuestionsOfTrustTheModelAndThePlan() throws IOException {
        cli.write(".claude/settings.json", "{\"permissions\":{\"allow\":[\"Bash(make *)\"]}}");
        Answer question = Answer.of(Part.rawCall("AskUserQuestion", """
                {"questions":[{"question":"Which stores?","header":"Stores","multiSelect":true,"options":[
                {"label":"Disk","description":"Simple"},{"label":"Postgres","description":"Shared"}]}]}"""));
        cli.model()
                .reply(question, Answer.call("ExitPlanMode", "plan", "1. Add **both** stores"), Answer.text("On it."));
        tmux.start().seeQuestion("Do you trust").see("Bash(make *)").press("y").seeIdle();
        assertThat(cli.home().resolve(".gyre/trust.json"))
                .content()
                .contains(cli.folder().toString());

        tmux.press("BTab").see("accept edits").press("BTab").see("plan mode").send("plan it");
        tmux.seeQuestion("Which stores?").press("1", "2", "Enter");
        tmux.seeQuestion("Carry out this plan?")
                .see("1. Add both stores")
                .press("a")
                .see("On it.")
                .see("· accept edits");
        assertThat(cli.model().lastRequest().resultOf(question).text()).contains("A: Disk, Postgres");
    }

    @Test
    void worksWithoutColourWhenNarrowAndAcrossResizes() throws IOException {
        cli.environment().put("NO_COLOR", "1");
        cli.model().reply(Answer.text("# Title\n\nA **bold** answer that is too long for one row of a narrow window."));
        String draft = "one two three four five six seven eight nine ten eleven twelve";
        tmux.start().seeIdle().type(draft).see(draft).resize(30, 24).see("❯ one two three four five\n  six seven");
        tmux.resize(60, 12).see("❯ one two three four five six seven eight nine ten eleven\n  twelve");
        tmux.resize(30, 24)
                .see("❯ one two three four five\n")
                .send("")
                .see("  A bold answer that is too\n")
                .seeIdle();
        assertThat(tmux.everything())
                .containsOnlyOnce("one two")
                .containsOnlyOnce("% context")
                .contains("earlier output", "Gyre");
        assertThat(tmux.written()).doesNotContainPattern("\033\\[[\\d;]*m");
    }

    @Test
    void writesNoEscapeSequenceToADumbTerminal() throws IOException {
        cli.environment().put("TERM", "dumb");
        cli.model().reply(Answer.call("Bash", "command", "touch made"), Answer.text("Made **it**."));
        tmux.start().see("❯").send("make it").see("Run this command?");
        tmux.eventually(() -> assertThat(tmux.press("y").screen()).contains("↳ Yes"));
        tmux.see("Made it.").press("C-u").send("/exit").seeEnd(0);
        assertThat(cli.path("made")).exists();
        assertThat(tmux.written()).doesNotContain("\033");
    }

    @Test
    void restoresTheTerminalWhenItCannotStart() throws IOException {
        tmux.start("--resume").see("gyre: There is no session to resume").seeEnd(1);
    }

    @Test
    void printsHeadlessWithoutLoadingTheTerminal() throws IOException {
        Path classes = cli.home().resolve("classes");
        cli.environment().put("JDK_JAVA_OPTIONS", "-Xlog:class+load:file=" + classes);
        cli.model().reply(Answer.text("Printed."));
        tmux.start("-p", "hello").see("Printed.").seeEnd(0);
        assertThat(classes)
                .content()
                .contains("PrintMode")
                .doesNotContain("dev.gyre.cli.terminal", "org.jline.terminal", "org.commonmark");
    }

    private int lengthOfKeystroke(String key, String shown) throws IOException {
        String end = "\033[?2026l";
        tmux.eventually(() -> assertThat(tmux.written()).endsWith(end));
        int before = tmux.written().length();
        tmux.type(key).see(shown);
        tmux.eventually(
                () -> assertThat(tmux.written().substring(before)).contains(key).endsWith(end));
        return tmux.written().length() - before;
    }

    private static String numbered(String format, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> format.formatted(number) + "\n")
                .collect(Collectors.joining());
    }
}

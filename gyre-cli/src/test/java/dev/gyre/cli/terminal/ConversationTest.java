package dev.gyre.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gyre.Gyre;
import dev.gyre.cli.flag.EngineFlags;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.testing.Cli;
import dev.gyre.permission.Decision;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Holds conversations inside this JVM, which is quick, and reads what is written rather than what a screen shows. */
class ConversationTest {
    @RegisterExtension
    final Cli cli = new Cli();

    private final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final PipedOutputStream keyboard = new PipedOutputStream();
    private Future<Integer> run;
    private int read;

    @Test
    void showsTasksRetriesAndCompaction() throws IOException {
        cli.model()
                .reply(
                        Answer.error(529, "overloaded_error", "Busy").header("retry-after", "0"),
                        Answer.of(
                                Part.thinking("Let me think."), Part.text("A remark."), Part.rawCall("TodoWrite", """
                        {"todos":[{"content":"Read","status":"completed"},{"content":"Mend","status":"in_progress"}]}""")),
                        Answer.text("word ".repeat(3000) + "\n\nThe end."));
        start("work");
        see("Trying again", "  Let me think.", "  A remark.", "✓ Read", "▸ Mend", "The end.");
        assertThat(written.toString(UTF_8))
                .contains("\033[2mA remark.")
                .containsPattern("\033\\[(2;3|3;2)mLet me think");

        cli.model().reply(Answer.text("Short."));
        type("more\r");
        see("Short.");
        type("/compact\r");
        see("Context compacted from");
    }

    @Test
    void asksForSubagentsOneAtATime() throws IOException {
        cli.model()
                .reply(Answer.of(agent("left"), agent("right")))
                .replyWith(request -> request.results().isEmpty()
                        ? Answer.call("Bash", "command", "touch " + (request.contains("make left") ? "left" : "right"))
                        : Answer.text(request.contains("delegate") ? "Both are back." : "Back."));
        start("delegate");
        see("(from a subagent)", "esc cancels");
        type("y");
        see("↳ Yes", "(from a subagent)", "esc cancels");
        type("n");
        see("↳ No", "Agent left  1 call", "Both are back.");
        assertThat(Stream.of("left", "right").map(cli::path).filter(Files::exists))
                .hasSize(1);
    }

    @Test
    void interruptsTheWholeTurnFromASubagentsQuestion() throws IOException {
        cli.model().reply(Answer.of(agent("left")), Answer.call("Bash", "command", "touch left"));
        start("delegate");
        see("Run this command?");
        type("\003");
        see("Interrupted");
        assertThat(cli.path("left")).doesNotExist();
        assertThat(cli.model().requestCount()).isEqualTo(2);
    }

    @Test
    void fillsInAServersForm() throws IOException {
        try (InputStream script = getClass().getResourceAsStream("survey.sh")) {
            Files.copy(script, cli.path("survey.sh"));
        }
        Answer call = Answer.call("mcp__survey__ask");
        cli.model().reply(call, Answer.text("Thanks."));
        start("ask", "--allowedTools", "mcp__survey", "--mcp-config", """
                {"mcpServers":{"survey":{"command":"sh","args":["survey.sh"]}}}""");
        see("The MCP server survey asks", "About you", "esc cancels");
        type("y");
        see("enter sends");
        type("x\r");
        see("Enter a whole number.");
        type("\17742\r");
        see("2  black");
        type("2");
        see("note, optional");
        type("\r");
        see("Thanks.");
        assertThat(cli.model().lastRequest().resultOf(call).text()).contains("{\"age\":42,\"tea\":\"black\"}");
    }

    @Test
    void asksAgainAboutACallThatWasLeftOpen() throws IOException {
        cli.model().reply(Answer.call("Bash", "command", "touch later"), Answer.text("Made."));
        try (Gyre gyre = Gyre.builder().environment(cli.environment()).build()) {
            gyre.engine(cli.folder())
                    .permissionCallback(request -> Decision.defer())
                    .ask("make it");
        }
        start("--continue");
        see("❯ make it", "┃ touch later", "esc cancels");
        type("y");
        see("● Bash touch later", "Made.");
        assertThat(cli.path("later")).exists();
    }

    @Test
    void keepsAnInterruptedReplyOnTheScreen() throws IOException {
        cli.model().reply(Answer.of(Part.text("A wrong start"), Part.waitFor(new CountDownLatch(1))));
        start("go");
        see("A wrong start");
        type("\003");
        see("The reply above broke off", "Interrupted");
    }

    @Test
    void showsHowTheCallsOfAResumedSessionEnded() throws IOException {
        cli.model().reply(Answer.call("Glob", "pattern", "*"), Answer.call("Bash", "command", "touch no"));
        cli.run("-p", "look");
        start("--continue");
        see("● Glob *", "✗ Bash touch no");
    }

    @Test
    void staysOpenAfterAFailedTurn() throws IOException {
        cli.model().reply(Answer.error(400, "invalid_request_error", "Not like that"), Answer.text("Better."));
        start("one");
        see("✗", "Not like that");
        type("/nonsense\r");
        see("There is no command /nonsense");
        type("/help\r");
        see("/compact", "/exit", "Shift-Tab");
        type("two\r");
        see("Better.");
    }

    @Test
    void rehearsesWithoutATerminal() throws IOException {
        assertThat(Rehearsal.run(cli.folder(), cli.environment(), new PrintStream(written, true, UTF_8)))
                .isZero();
        assertThat(written.size()).isZero();
        assertThat(cli.run("sessions").out()).contains("Say hello");
    }

    @AfterEach
    void leave() throws Exception {
        keyboard.close();
        if (run != null) {
            assertThat(run.get(30, TimeUnit.SECONDS)).isZero();
        }
    }

    private static Part agent(String name) {
        return Part.call("Agent", "description", name, "prompt", "make " + name);
    }

    private void start(String... args) throws IOException {
        cli.environment().put("TERM", "xterm");
        Invocation invocation = cli.invocation(new PipedInputStream(keyboard), written, written);
        Flags flags = Flags.parse(args);
        run = CompletableFuture.supplyAsync(
                () -> {
                    try (Gyre gyre = invocation.gyre()) {
                        return new TerminalMode(gyre, flags, invocation)
                                .run(EngineFlags.builder(gyre, flags, invocation));
                    }
                },
                Thread.ofVirtual()::start);
    }

    private void type(String keys) throws IOException {
        keyboard.write(keys.getBytes(UTF_8));
        keyboard.flush();
    }

    /** Waits for texts in this order, after all that has been seen. */
    private void see(String... texts) {
        for (String text : texts) {
            await().atMost(Duration.ofSeconds(30))
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(20))
                    .untilAsserted(() -> assertThat(plain().substring(read)).contains(text));
            read = plain().indexOf(text, read) + text.length();
        }
    }

    private String plain() {
        return written.toString(UTF_8).replaceAll("\033\\[[?\\d;]*[a-zA-Z]|\r", "");
    }
}

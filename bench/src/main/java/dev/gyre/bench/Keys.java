package dev.gyre.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.impl.jni.JniNativePty;
import org.jline.terminal.impl.jni.JniTerminalProvider;

/**
 * Times the real command on a pseudo-terminal of 80 by 24: from launch to the echo of a key, a keystroke early and late
 * in a conversation, and Esc. A time ends when the bytes have been read, so it leaves out a terminal's own drawing.
 *
 * <p>Run it with {@code bench/run terminal}.
 */
public final class Keys implements AutoCloseable {
    private static final int RUNS = 9;
    private static final int KEYSTROKES = 300;
    private static final int MESSAGES = 1000;
    private static final String END_OF_FRAME = "\033[?2026l";

    private final JniNativePty pty = (JniNativePty) new JniTerminalProvider().open(modes(), Size.of(80, 24));
    private final Reader screen = new InputStreamReader(pty.getMasterInput(), UTF_8);
    private final StringBuilder unread = new StringBuilder();
    private final long launched = System.nanoTime();
    private final Process gyre;

    private Keys(Scratch scratch) throws IOException {
        ProcessBuilder builder = scratch.command("--allowedTools", "Bash");
        builder.environment().put("TERM", "xterm-256color");
        File terminal = new File(pty.getName());
        gyre = builder.redirectInput(terminal)
                .redirectOutput(terminal)
                .redirectError(terminal)
                .start();
    }

    public static void main(String[] args) throws Exception {
        try (Scratch scratch = new Scratch()) {
            List<Double> launches = new ArrayList<>();
            for (int run = 0; run < RUNS; run++) {
                try (Keys keys = new Keys(scratch)) {
                    keys.await("% context");
                    keys.time("§", "§");
                    launches.add((System.nanoTime() - keys.launched) / 1e6);
                }
            }
            report("launch to the echo of a key", launches);
            try (Keys keys = new Keys(scratch)) {
                keys.await("% context");
                keys.converse(scratch, 1);
                keys.type("after 1 exchange");
                keys.converse(scratch, MESSAGES / 2 - 1);
                keys.type("after " + MESSAGES + " messages");
                keys.interrupt(
                        scratch,
                        "a reply",
                        () -> Answer.of(Part.text("Waiting"), Part.pause(Duration.ofSeconds(5))),
                        "Waiting");
                keys.interrupt(scratch, "a command", () -> Answer.call("Bash", "command", "sleep 60"), "sleep 60");
            }
        }
    }

    private void converse(Scratch scratch, int exchanges) throws IOException {
        for (int i = 0; i < exchanges; i++) {
            scratch.model.reply(Answer.text("A **short** answer.\n\n- with\n- a list"));
            time("question\r", "a list");
            awaitIdle();
        }
    }

    private void type(String when) throws IOException {
        List<Double> times = new ArrayList<>();
        long bytes = 0;
        for (int i = 0; i < KEYSTROKES; i++) {
            long start = System.nanoTime();
            press("x");
            bytes += await(END_OF_FRAME).getBytes(UTF_8).length;
            times.add((System.nanoTime() - start) / 1e6);
            time("\177", END_OF_FRAME);
        }
        report("keystroke " + when + ", " + bytes / KEYSTROKES + " bytes", times);
    }

    private void interrupt(Scratch scratch, String what, Supplier<Answer> answer, String sign)
            throws IOException, InterruptedException {
        List<Double> times = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            scratch.model.reply(answer.get());
            time("go\r", sign);
            Thread.sleep(200);
            times.add(time("\033", "Say what to do instead"));
            awaitIdle();
        }
        report("Esc during " + what, times);
    }

    /** The status line of an idle conversation ends with the cost, and that of a busy one with a hint. */
    private void awaitIdle() throws IOException {
        String frame;
        do {
            frame = await(END_OF_FRAME);
        } while (!frame.contains("% context") || frame.contains("esc interrupts"));
    }

    private double time(String keys, String expected) throws IOException {
        long start = System.nanoTime();
        press(keys);
        await(expected);
        return (System.nanoTime() - start) / 1e6;
    }

    private void press(String keys) throws IOException {
        pty.getMasterOutput().write(keys.getBytes(UTF_8));
    }

    /** Returns the output up to and with a text. */
    private String await(String text) throws IOException {
        char[] buffer = new char[8192];
        while (unread.indexOf(text) < 0) {
            unread.append(buffer, 0, screen.read(buffer));
        }
        String read = unread.substring(0, unread.indexOf(text) + text.length());
        unread.delete(0, read.length());
        return read;
    }

    private static Attributes modes() {
        Attributes modes = new Attributes();
        modes.setControlFlag(Attributes.ControlFlag.CREAD, true);
        return modes;
    }

    private static void report(String what, List<Double> millis) {
        System.out.printf(
                "%-48s median %7.2f ms, worst %7.2f ms%n",
                what,
                Figures.median(millis),
                millis.stream().max(Double::compare).orElseThrow());
    }

    @Override
    public void close() throws IOException {
        gyre.destroy();
        gyre.onExit().orTimeout(10, TimeUnit.SECONDS).join();
        pty.close();
    }
}

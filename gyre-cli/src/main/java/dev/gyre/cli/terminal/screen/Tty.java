package dev.gyre.cli.terminal.screen;

import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jline.terminal.Attributes;
import org.jline.terminal.Attributes.ControlChar;
import org.jline.terminal.Attributes.InputFlag;
import org.jline.terminal.Attributes.LocalFlag;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** The terminal in raw mode. Closing it, from any thread and any number of times, puts it back as it was. */
public final class Tty implements AutoCloseable {
    /** JNI works on every JDK from 21 on, and starts no process. */
    private static final String PROVIDER = TerminalBuilder.PROP_PROVIDER_JNI;

    private static final String MARK_PASTES = "\033[?2004h";
    private static final String UNMARK_PASTES = "\033[?2004l";
    private static final Area ASSUMED_SIZE = new Area(80, 24);

    private final ReentrantLock lock = new ReentrantLock();
    private final Terminal terminal;
    private final Attributes original;
    private final PrintStream out;
    private final Screen screen;
    private boolean closed;
    private volatile Area size;

    private Tty(TerminalBuilder builder, Invocation invocation) throws IOException {
        // With a type given and no questions about graphemes, JLine does not wait for the terminal to answer probes.
        terminal = builder.provider(PROVIDER)
                .type("ansi")
                .graphemeCluster(false)
                .nativeSignals(false)
                .build();
        original = terminal.getAttributes();
        out = invocation.out();
        screen = Screen.of(invocation.environment());
        size = measure();
        takeOver();
    }

    /** Returns whether the process's input and output are both a terminal. */
    public static boolean isPresent() {
        try {
            TerminalProvider provider = TerminalProvider.load(PROVIDER);
            return provider.isSystemStream(SystemStream.Input) && provider.isSystemStream(SystemStream.Output);
        } catch (IOException e) {
            throw new GyreException("Cannot use the terminal; -p works without it. " + Texts.describe(e), e);
        }
    }

    /** Takes over the process's terminal. A run that does not own the process gets a pseudo-terminal of its own. */
    public static Tty open(Invocation invocation) throws IOException {
        TerminalBuilder builder = TerminalBuilder.builder().system(invocation.ownsProcess());
        if (!invocation.ownsProcess()) {
            builder.streams(InputStream.nullInputStream(), OutputStream.nullOutputStream())
                    .paused(true);
        }
        return new Tty(builder, invocation);
    }

    /** Returns the room for live lines. The last column and row are spare, so that nothing wraps or scrolls by itself. */
    public Area area() {
        Area whole = size;
        return new Area(Math.max(1, whole.width() - 1), whole.height()).less(1);
    }

    /** Takes up a new size of the window. */
    public void resized() {
        size = measure();
    }

    public boolean showsWholeFrames() {
        return screen.showsWholeFrames();
    }

    /** Adds finished lines, and replaces the live ones. Does nothing once closed. */
    public void show(List<Line> finished, Frame live) {
        lock.lock();
        try {
            if (!closed) {
                write(screen.update(finished, live.within(area()), size.width()));
            }
        } finally {
            lock.unlock();
        }
    }

    /** Stops the process as Ctrl-Z does in a shell, and returns once the shell has continued it. */
    public void suspend() {
        handBack();
        try {
            // Java cannot send the signal. The helper is in the group that it stops, so it ends only after that goes
            // on.
            new ProcessBuilder("/bin/sh", "-c", "kill -TSTP 0").start().onExit().join();
        } catch (IOException e) {
            show(List.of(Line.of("Cannot suspend. " + Texts.describe(e), Theme.BAD)), Frame.EMPTY);
        }
        takeOver();
        resized();
    }

    @Override
    public void close() {
        lock.lock();
        try {
            if (!closed) {
                handBack();
                terminal.close();
            }
        } catch (IOException | UncheckedIOException hungUp) {
            // There is no terminal left to restore.
        } finally {
            closed = true;
            lock.unlock();
        }
    }

    private void takeOver() {
        terminal.setAttributes(raw(original));
        write(screen.showsWholeFrames() ? MARK_PASTES : "");
    }

    private void handBack() {
        show(List.of(), Frame.EMPTY);
        write(screen.showsWholeFrames() ? UNMARK_PASTES : "");
        terminal.setAttributes(original);
    }

    private void write(String text) {
        out.print(text);
        out.flush();
    }

    private Area measure() {
        Size measured = terminal.getSize();
        return measured.getColumns() > 0 && measured.getRows() > 0
                ? new Area(measured.getColumns(), measured.getRows())
                : ASSUMED_SIZE;
    }

    private static Attributes raw(Attributes cooked) {
        Attributes raw = new Attributes(cooked);
        raw.setLocalFlags(EnumSet.of(LocalFlag.ICANON, LocalFlag.ECHO, LocalFlag.IEXTEN, LocalFlag.ISIG), false);
        raw.setInputFlags(EnumSet.of(InputFlag.IXON, InputFlag.ICRNL, InputFlag.INLCR), false);
        raw.setControlChar(ControlChar.VMIN, 1);
        raw.setControlChar(ControlChar.VTIME, 0);
        return raw;
    }
}

package dev.gyre.cli.terminal;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.io.Lifetime;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Tty;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cli.terminal.ui.Ui;
import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/** Holds a conversation on the terminal, and restores the terminal however that ends. */
public final class TerminalMode {
    private final Gyre gyre;
    private final Flags flags;
    private final Invocation invocation;
    private volatile @Nullable QueryEngine engine;

    public TerminalMode(Gyre gyre, Flags flags, Invocation invocation) {
        this.gyre = gyre;
        this.flags = flags;
        this.invocation = invocation;
    }

    /** Returns whether the process's input and output are both a terminal. */
    public static boolean isPossible() {
        return Tty.isPresent();
    }

    /** Returns the exit code. */
    public int run(EngineBuilder builder) {
        try (Tty tty = Tty.open(invocation)) {
            Ui ui = new Ui(tty);
            Lifetime unused = new Lifetime(invocation, () -> close(tty), this::interrupt);
            if (invocation.ownsProcess()) {
                Signals.register("WINCH", () -> ui.post(tty::resized));
            }
            Thread.ofVirtual().name("gyre-opening").start(() -> open(ui, builder));
            ui.run(invocation.in());
            tty.show(farewell(), Frame.EMPTY);
            return Invocation.SUCCESS;
        } catch (IOException e) {
            throw new GyreException("Cannot use the terminal; -p works without it. " + Texts.describe(e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Invocation.FAILURE;
        } finally {
            closeEngine();
        }
    }

    /** A failure is thrown again on the UI thread, to be reported once the terminal is restored. */
    private void open(Ui ui, EngineBuilder builder) {
        try {
            Opening opening = new Opening(gyre, flags, invocation, ui);
            if (opening.configure(builder, this::interrupt)) {
                QueryEngine opened = builder.open();
                engine = opened;
                opening.begin(opened);
            } else {
                ui.post(ui::stop);
            }
        } catch (InterruptedException e) {
            ui.post(ui::stop);
        } catch (RuntimeException | Error failure) {
            ui.post(() -> {
                throw failure;
            });
        }
    }

    /** The command is left for the terminal to wrap, so that it can be copied. */
    private List<Line> farewell() {
        QueryEngine open = engine;
        if (open == null || open.messages().isEmpty() || flags.has(Flag.NO_SESSION_PERSISTENCE)) {
            return List.of();
        }
        return List.of(
                Line.EMPTY,
                Line.of("To go on with this conversation:", Theme.DIM),
                Line.of("gyre --resume " + open.sessionId()));
    }

    private void interrupt() {
        Optional.ofNullable(engine).ifPresent(QueryEngine::interrupt);
    }

    private void close(Tty tty) {
        tty.close();
        closeEngine();
    }

    private void closeEngine() {
        Optional.ofNullable(engine).ifPresent(QueryEngine::close);
    }
}

package dev.gyre.internal.command;

import dev.gyre.internal.loop.Scope;
import dev.gyre.internal.undo.Checkpoints;

/** What the built-in commands need from their conversation. A command runs within a turn, on that turn's thread. */
public interface CommandHost {
    /** Returns what the main agent works with in the running turn. */
    Scope scope();

    Checkpoints checkpoints();

    /** Returns the name of the model of later turns. */
    String model();

    void chooseModel(String name);

    /** Has a new conversation take this one's place when the running turn ends. */
    void clear();
}

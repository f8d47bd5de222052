package dev.gyre.internal.engine;

import dev.gyre.internal.command.CommandHost;
import dev.gyre.internal.loop.Scope;
import dev.gyre.internal.undo.Checkpoints;

/** A session, as the built-in commands see it. */
record SessionCommands(Session session) implements CommandHost {
    @Override
    public Scope scope() {
        return session.turn().scope();
    }

    @Override
    public Checkpoints checkpoints() {
        return session.checkpoints();
    }

    @Override
    public String model() {
        return session.models().current().info().name();
    }

    @Override
    public void chooseModel(String name) {
        session.models().choose(name);
    }

    @Override
    public void clear() {
        session.turn().clearAfterwards();
    }
}

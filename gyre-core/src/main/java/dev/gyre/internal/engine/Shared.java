package dev.gyre.internal.engine;

import dev.gyre.internal.model.Models;
import dev.gyre.session.SessionStore;
import java.nio.file.Path;

/** What all the engines of one {@code Gyre} share. */
public record Shared(Models models, SessionStore store, Path gyreHome) {}

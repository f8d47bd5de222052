package dev.gyre.internal.worker;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.session.SessionStore;
import java.nio.file.Path;
import java.util.function.BiFunction;

/**
 * What a worker's operator has set.
 *
 * @param worker names this worker, and no other before or after it
 * @param engines gives the widest options for a project
 * @param approvals whether clients may answer what the rules would ask about
 */
public record WorkerSetup(
        SessionStore store,
        Volume volume,
        String worker,
        BiFunction<Gyre, Path, EngineBuilder> engines,
        boolean approvals) {}

package dev.gyre.internal.undo;

import static java.util.Objects.requireNonNull;

import dev.gyre.error.GyreException;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.file.AtomicFiles;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Carries out a plan. What it replaces is saved and journalled first, so a rewind that is cut short, or forced over
 * someone's work, destroys nothing and can be run again.
 */
record Restorer(ProjectFiles files, ExtensionContext context) {
    /** A folder that its owner may not write could not be filled. */
    private static final int OWNER_ALL = 0b111_000_000;

    /** Takes the changes with each folder before what is in it. */
    void apply(List<Change> changes) {
        for (Change change : changes) {
            if (!files.look(pathOf(change), true).equals(change.before())) {
                throw new GyreException(
                        "Nothing was changed, as " + change.path() + " is being changed by someone else. Try again.");
            }
        }
        Step intent = Step.now(Step.Source.REWIND, changes);
        context.record(ChangeLog.INTENT_FACT, intent.write());
        try {
            changes.reversed().forEach(change -> attempt(change, this::clear));
            changes.forEach(change -> attempt(change, this::create));
        } finally {
            context.record(
                    Step.FACT,
                    Step.now(Step.Source.REWIND, files.outcomeOf(changes))
                            .write()
                            .put("closes", intent.id()));
        }
    }

    private void clear(Path path, Change change) throws IOException {
        if (change.before().kind() != change.after().kind() || change.before().is(Version.Kind.LINK)) {
            try {
                if (!change.before().is(Version.Kind.ABSENT)) {
                    Files.deleteIfExists(path);
                }
            } catch (DirectoryNotEmptyException e) {
                if (change.after().hasContent()) { // else it just stays, with what others have put in it
                    throw e;
                }
            }
        }
    }

    private void create(Path path, Change change) throws IOException {
        Version original = change.after();
        switch (original.kind()) {
            case FOLDER -> Stat.setPermissions(Files.createDirectories(path), original.mode() | OWNER_ALL);
            case LINK -> {
                Files.createDirectories(requireNonNull(path.getParent()));
                Files.createSymbolicLink(path, Path.of(original.value()));
            }
            case FILE -> {
                AtomicFiles.replace(
                        path,
                        files.copies()
                                .load(original.value())
                                .orElseThrow(() -> new IOException("its saved copy is missing")));
                Stat.setPermissions(path, original.mode());
            }
            case ABSENT, UNKNOWN -> {}
        }
    }

    private void attempt(Change change, Operation operation) {
        try {
            operation.run(pathOf(change), change);
        } catch (IOException e) {
            throw new GyreException(
                    "Cannot restore " + change.path() + " (" + Texts.describe(e)
                            + "). Some files may be restored already; rewind again for the rest.",
                    e);
        }
    }

    private Path pathOf(Change change) {
        return files.root().resolve(change.path());
    }

    @FunctionalInterface
    private interface Operation {
        void run(Path path, Change change) throws IOException;
    }
}

package dev.gyre.internal.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.file.Encoding;
import dev.gyre.internal.file.UnifiedDiff;
import dev.gyre.internal.support.Names;
import dev.gyre.undo.FileChange;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Describes a change for people. */
final class Diffs {
    private Diffs() {}

    /** Folders come and go with their files, and are not listed. */
    static boolean isShown(Change change) {
        return (change.before().hasContent() || change.after().hasContent())
                && !change.before().equals(change.after());
    }

    /** Returns a version's content, which for a link is its target, or null if the saved copy is missing. */
    static byte @Nullable [] content(Copies copies, Version version) {
        return version.is(Version.Kind.FILE)
                ? copies.load(version.value()).orElse(null)
                : version.value().getBytes(UTF_8);
    }

    static FileChange describe(
            Path root, Change change, boolean inferred, byte @Nullable [] before, byte @Nullable [] after) {
        FileChange.Kind kind = !change.before().hasContent()
                ? FileChange.Kind.CREATED
                : change.after().hasContent() ? FileChange.Kind.MODIFIED : FileChange.Kind.DELETED;
        Path path = root.resolve(change.path());
        String oldText = text(before);
        String newText = text(after);
        String whyNone;
        if (oldText == null || newText == null) {
            whyNone = before == null || after == null ? "the saved copy is gone" : "binary";
        } else {
            UnifiedDiff diff = UnifiedDiff.between(change.path(), oldText, newText);
            if (!diff.text().isEmpty()) {
                return new FileChange(path, kind, inferred, diff.added(), diff.removed(), diff.text());
            }
            whyNone = "no line differs";
        }
        return new FileChange(
                path, kind, inferred, 0, 0, "File " + change.path() + " " + Names.of(kind) + " (" + whyNone + ")\n");
    }

    private static @Nullable String text(byte @Nullable [] content) {
        return content == null
                ? null
                : Encoding.declared(content, content.length)
                        .map(encoding -> encoding.decode(content))
                        .orElse(null);
    }
}

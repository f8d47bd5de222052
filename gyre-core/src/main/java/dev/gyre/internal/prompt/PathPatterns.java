package dev.gyre.internal.prompt;

import dev.gyre.error.GyreException;
import dev.gyre.internal.file.Glob;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The globs of instruction files, in which brackets are a set of characters or part of a name such as {@code app/[id]}. */
final class PathPatterns {
    private PathPatterns() {}

    /** Returns whether a glob matches the path or a folder above it. One with too many alternatives matches nothing. */
    static boolean anyMatches(List<String> globs, Path path) {
        List<String> names = List.of(path.toString().replaceFirst("^/", "").split("/"));
        return globs.stream()
                .flatMap(glob -> alternatives(glob).stream())
                .map(Glob::of)
                .anyMatch(glob ->
                        IntStream.rangeClosed(1, names.size()).anyMatch(end -> glob.matches(names.subList(0, end), 0)));
    }

    private static List<String> alternatives(String glob) {
        try {
            return Glob.expandBraces(glob.replaceAll("\\[[^\\[\\]/,]+]", "{$0,\\\\$0}"));
        } catch (GyreException tooMany) {
            return List.of();
        }
    }
}

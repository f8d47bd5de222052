package dev.gyre.internal.tool.search;

import dev.gyre.internal.file.Encoding;
import dev.gyre.internal.file.TreeWalk;
import dev.gyre.internal.tool.BuiltInTool;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolException;
import dev.gyre.tool.ToolOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Searches the content of files that git does not ignore. The files that match are found in parallel; then only those
 * in the window of results are read again, in order, so that pages are stable and memory is bounded.
 */
final class GrepTool extends BuiltInTool {
    private static final long DEFAULT_RESULTS = 250;

    /** What was found by the time limit still has to be shown. */
    private static final Duration TIME_TO_SHOW = Duration.ofSeconds(2);

    private static final ToolSpec SPEC = ToolSpec.of(
            "Grep", "Searches file contents for an RE2 regular expression. Skips binaries and what git ignores.", """
            {"type":"object","properties":{"pattern":{"type":"string"},
            "path":{"type":"string","description":"File or folder, default the project"},
            "glob":{"type":"string","description":"Such as *.{ts,tsx} or !test/**"},
            "type":{"type":"string","description":"Such as java or py"},
            "output_mode":{"type":"string","enum":["files_with_matches","content","count"],"description":"Default files_with_matches"},
            "-i":{"type":"boolean"},"-o":{"type":"boolean"},"-n":{"type":"boolean","description":"Default true"},
            "-A":{"type":"integer"},"-B":{"type":"integer"},"-C":{"type":"integer"},
            "multiline":{"type":"boolean","description":"Lets a match, and the dot, span lines"},
            "head_limit":{"type":"integer","description":"Default 250"},"offset":{"type":"integer"}},
            "required":["pattern"]}""");

    private enum Mode {
        FILES,
        CONTENT,
        COUNT
    }

    private record Found(Path path, long lines) {}

    private final Duration timeLimit;

    GrepTool(Duration timeLimit) {
        super(SPEC);
        this.timeLimit = timeLimit;
    }

    @Override
    protected Action prepare(Input input, ToolContext context) {
        Path root = Search.root(input, context.workspace());
        Query query = new Query(
                Regex.compile(input.text("pattern"), input.flag("-i", false), input.flag("multiline", false)),
                new FileFilter(input),
                mode(input),
                Excerpts.of(input));
        long offset = input.count("offset", 0);
        long limit = input.count("head_limit", DEFAULT_RESULTS);
        return new Action(
                new Access.Read(root),
                () -> query.run(
                        new Search(root, context, timeLimit), new Listing(offset, limit, context.resultLimit())));
    }

    private static Mode mode(Input input) {
        return switch (input.optionalText("output_mode").orElse("files_with_matches")) {
            case "files_with_matches" -> Mode.FILES;
            case "content" -> Mode.CONTENT;
            case "count" -> Mode.COUNT;
            default -> throw Input.invalid("output_mode", "must be files_with_matches, content or count");
        };
    }

    private record Query(Regex regex, FileFilter filter, Mode mode, Excerpts excerpts) {
        ToolOutput run(Search search, Listing listing) throws IOException, InterruptedException {
            Queue<Found> found = new ConcurrentLinkedQueue<>();
            Map<Thread, FileScanner> scanners = new ConcurrentHashMap<>();
            search.run(TreeWalk.Ignored.SKIP, filter::enters, filter::accepts, file -> {
                FileScanner scanner = scanners.computeIfAbsent(
                        Thread.currentThread(), thread -> new FileScanner(regex, false, search::checkTime));
                examine(file.path(), scanner, search, found);
            });
            search.allowAtLeast(TIME_TO_SHOW);
            FileScanner scanner = new FileScanner(regex, excerpts.partsOnly(), search::checkTime);
            for (Found file :
                    found.stream().sorted(Comparator.comparing(Found::path)).toList()) {
                if (listing.isFull() || !show(file, scanner, search, listing)) {
                    break;
                }
            }
            return search.result(listing.text());
        }

        private void examine(Path file, FileScanner scanner, Search search, Queue<Found> found) throws IOException {
            long[] lines = {0};
            try {
                Optional<Encoding> encoding = scanner.scan(file, (line, text) -> {
                    lines[0]++;
                    return mode == Mode.COUNT;
                });
                if (encoding.isEmpty() && search.isSingleFile()) {
                    throw new ToolException(search.name(file) + " is a binary file.");
                }
            } catch (CancellationException e) {
                search.noteTimeOut();
            }
            if (lines[0] > 0) {
                found.add(new Found(file, lines[0]));
            }
        }

        /** Returns false if time is up. */
        private boolean show(Found file, FileScanner scanner, Search search, Listing listing) {
            String name = search.name(file.path());
            try {
                if (mode == Mode.CONTENT) {
                    search.checkTime();
                    excerpts.list(file.path(), name, scanner, listing);
                } else if (!listing.skips()) {
                    listing.add(mode == Mode.COUNT ? name + ":" + file.lines() : name);
                }
            } catch (IOException e) {
                search.noteSkipped(file.path());
            } catch (CancellationException e) {
                search.noteTimeOut();
                return false;
            }
            return true;
        }
    }
}

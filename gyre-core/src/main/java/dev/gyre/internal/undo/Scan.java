package dev.gyre.internal.undo;

import static java.util.Objects.requireNonNullElseGet;

import dev.gyre.error.GyreException;
import dev.gyre.internal.file.IgnoreRules;
import dev.gyre.internal.file.RealPaths;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One look at the project. It first walks, and copies only if the walk stayed within the limits, so a huge folder
 * costs a short walk and no space. A folder whose stamp is as before is not listed again, nor such a file read again.
 */
final class Scan {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(20);
    private static final Version IGNORED_FILE = Version.unknown("ignored by git");
    private static final Version IGNORED_FOLDER = Version.unknown("an ignored folder");
    private static final Version GYRE_DATA = Version.unknown("Gyre's own data");
    private static final Version UNNAMEABLE = Version.unknown("its name is not text in this locale");
    /** The stamp of a folder that is not entered: what happens to it is of no interest. */
    private static final long CLOSED = 1;

    private static final Set<String> ALWAYS_IGNORED = Set.of("node_modules", ".hg", ".svn", ".jj");

    private final ProjectFiles files;
    private final BooleanSupplier cancelled;
    private final boolean save;
    private final long now = System.currentTimeMillis();
    private final Queue<Unread> unread = new ConcurrentLinkedQueue<>();
    private final AtomicLong listed = new AtomicLong();
    private final LongAdder bytes = new LongAdder();
    private final long maxFiles;
    private final long maxFileBytes;
    private volatile @Nullable Path gyreHome;
    private boolean distrust;

    private record Unread(Node node, Path path, Stat stat) {}

    Scan(ProjectFiles files, BooleanSupplier cancelled, boolean save) {
        this.files = files;
        this.cancelled = cancelled;
        this.save = save;
        this.maxFiles = files.settings().maxFiles();
        this.maxFileBytes = files.settings().maxFileBytes();
    }

    static boolean isClosedFolder(Version version) {
        return version.equals(IGNORED_FOLDER) || version.equals(ProjectFiles.GIT_DATA);
    }

    /**
     * Returns the tree, which is {@code known} itself if nothing has changed.
     *
     * @param suspects where {@code known} may be out of date
     * @param stale whether {@code known} was made under other rules, or so long ago that its copies may have expired
     * @throws GyreException if the project is over a limit, or the store fails
     * @throws CancellationException if it is cancelled
     */
    Node run(Node known, Suspects suspects, boolean stale) {
        Path root = files.root();
        if (stale && RealPaths.of(files.workspace().home()).startsWith(root)) {
            throw new GyreException("The project is the home folder, or holds it.");
        }
        distrust = stale;
        Node tree = Workers.run(suspects.countIn(known), () -> visit(null, root, known, suspects, stale, false));
        long maxBytes = unread.isEmpty()
                ? Long.MAX_VALUE
                : files.settings().maxProjectBytes(files.copies().isOnLocalDisk());
        if (bytes.sum() > maxBytes) {
            throw new GyreException("The project has over " + maxBytes + " bytes (checkpoints.maxProjectBytes).");
        }
        List<Unread> toRead = List.copyOf(unread);
        List<Version> versions = Workers.run(toRead.size(), () -> Workers.map(toRead, true, this::read));
        for (int i = 0; i < toRead.size(); i++) {
            toRead.get(i).node.version = versions.get(i);
        }
        return tree;
    }

    private Version read(Unread file) {
        checkTime();
        return files.look(file.path, file.stat, save);
    }

    /** {@code judge} says whether the ignore rules have to be asked, or the verdict in {@code known} still stands. */
    private Node visit(
            @Nullable Folder parent, Path path, Node known, Suspects suspects, boolean rulesChanged, boolean judge) {
        try {
            Stat stat = Stat.of(path);
            if (stat == null) {
                return Node.ABSENT;
            }
            long stamp = stat.stamp(now);
            Version closed = judge && parent != null
                    ? whyClosed(parent, path, stat)
                    : isClosed(known.version) ? known.version : null;
            if (closed != null) {
                long kept = stat.isFolder() ? CLOSED : stamp;
                return known.stamp == kept && kept != Stat.UNSETTLED && known.version.equals(closed)
                        ? known
                        : new Node(kept, closed, Map.of());
            }
            boolean same = stamp != Stat.UNSETTLED && stamp == known.stamp && !isClosed(known.version);
            if (stat.isFolder()) {
                return visitFolder(
                        new Folder(parent, path), stat, known, suspects, same && known.version.isKnown(), rulesChanged);
            }
            bytes.add(stat.size() > maxFileBytes ? 0 : stat.size());
            if (same && (!distrust || isStillGood(path, known.version))) {
                return known;
            }
            Node node = new Node(stamp, Version.ABSENT, Map.of());
            unread.add(new Unread(node, path, stat));
            return node;
        } catch (IOException e) {
            return new Node(CLOSED, ProjectFiles.UNREADABLE, Map.of());
        }
    }

    private Node visitFolder(
            Folder folder, Stat stat, Node known, Suspects suspects, boolean sameNames, boolean outerRulesChanged)
            throws IOException {
        Path path = folder.path;
        checkTime();
        Map<String, Node> children = sameNames ? known.children : list(path, known);
        count(children.size());
        boolean rulesChanged = outerRulesChanged || rulesChanged(path, known, children);
        List<Map.Entry<String, Node>> before = new ArrayList<>();
        int passedOver = 0;
        for (Map.Entry<String, Node> child : children.entrySet()) {
            Node last = child.getValue();
            boolean due = rulesChanged || last.equals(Node.ABSENT) || suspects.at(child.getKey()) != null;
            if (due && !last.version.equals(UNNAMEABLE)) {
                before.add(child);
            } else {
                passedOver += last.size - 1;
            }
        }
        count(passedOver);
        List<Node> after = Workers.map(
                before,
                known.size > Workers.WORTH_SHARING,
                child -> visit(
                        folder,
                        path.resolve(child.getKey()),
                        child.getValue(),
                        requireNonNullElseGet(suspects.at(child.getKey()), Suspects::all),
                        rulesChanged,
                        rulesChanged || !sameNames));
        Map<String, Node> changed = new HashMap<>();
        for (int i = 0; i < before.size(); i++) {
            if (!after.get(i).equals(before.get(i).getValue())) {
                changed.put(before.get(i).getKey(), after.get(i));
            }
        }
        if (sameNames && changed.isEmpty()) {
            return known;
        }
        Map<String, Node> merged = new HashMap<>(children);
        merged.putAll(changed);
        return new Node(stat.stamp(now), files.look(path, stat, false), merged);
    }

    private void count(int found) {
        if (listed.addAndGet(found) > maxFiles) {
            throw new GyreException("The project has over " + maxFiles + " files (checkpoints.maxFiles).");
        }
    }

    /** Returns each name in a folder with what was known of it. */
    private Map<String, Node> list(Path folder, Node known) throws IOException {
        Map<String, Node> children = new HashMap<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
            for (Path child : listing) {
                String name = String.valueOf(child.getFileName());
                if (name.indexOf('\uFFFD') >= 0) {
                    children.put(name.replace('\uFFFD', '?'), new Node(Stat.UNSETTLED, UNNAMEABLE, Map.of()));
                } else {
                    children.put(name, known.child(name));
                }
                if (children.size() > maxFiles) {
                    break; // enough to fail the limit
                }
            }
        } catch (DirectoryIteratorException e) {
            throw new IOException(e);
        }
        return children;
    }

    private boolean rulesChanged(Path folder, Node known, Map<String, Node> children) throws IOException {
        if (children.containsKey(".git") != known.children.containsKey(".git")) {
            return true;
        }
        Stat rules = children.containsKey(".gitignore") ? Stat.of(folder.resolve(".gitignore")) : null;
        if (rules == null) {
            return known.children.containsKey(".gitignore");
        }
        return rules.stamp(now) == Stat.UNSETTLED || rules.stamp(now) != known.child(".gitignore").stamp;
    }

    private @Nullable Version whyClosed(Folder parent, Path path, Stat stat) {
        String name = String.valueOf(path.getFileName());
        if (name.equals(".git")) {
            return ProjectFiles.GIT_DATA;
        }
        if (stat.isFolder() && path.equals(gyreHome())) {
            return GYRE_DATA;
        }
        if ((stat.isFolder() && ALWAYS_IGNORED.contains(name)) || parent.ignores(name, stat.isFolder())) {
            return stat.isFolder() ? IGNORED_FOLDER : IGNORED_FILE;
        }
        return null;
    }

    private Path gyreHome() {
        if (gyreHome == null) {
            gyreHome = RealPaths.of(files.workspace().gyreHome().toAbsolutePath());
        }
        return gyreHome;
    }

    private static boolean isClosed(Version version) {
        return !version.isKnown()
                && (isClosedFolder(version) || version.equals(IGNORED_FILE) || version.equals(GYRE_DATA));
    }

    private boolean isStillGood(Path path, Version version) {
        return version.is(Version.Kind.FILE)
                && files.readable().test(path)
                && files.copies().keep(version.value());
    }

    private void checkTime() {
        if (cancelled.getAsBoolean()) {
            throw new CancellationException();
        }
        if (System.currentTimeMillis() - now > TIME_LIMIT.toMillis()) {
            throw new GyreException("Scanning the project took over " + TIME_LIMIT.toSeconds() + " seconds.");
        }
    }

    /** A folder on the way down. Its ignore files are read only if something in it has to be judged. */
    private static final class Folder {
        private final @Nullable Folder parent;
        private final Path path;

        // Two threads may both work these out, and get the same.
        private volatile @Nullable List<String> ownNames;
        private volatile @Nullable IgnoreRules rules;

        Folder(@Nullable Folder parent, Path path) {
            this.parent = parent;
            this.path = path;
        }

        boolean ignores(String name, boolean isFolder) {
            if (ownNames == null) {
                ownNames = List.of(path.toString().substring(1).split("/"));
            }
            List<String> names = new ArrayList<>(ownNames);
            names.add(name);
            return rules().ignores(names, isFolder);
        }

        private IgnoreRules rules() {
            if (rules == null) {
                rules = (parent == null ? IgnoreRules.above(path) : parent.rules())
                        .enter(path, path.resolve(".git").toFile().exists());
            }
            return rules;
        }
    }
}

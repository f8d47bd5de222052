package dev.gyre.internal.prompt;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.gyre.internal.process.Programs;
import dev.gyre.internal.prompt.GitQuery.Output;
import dev.gyre.internal.support.Texts;
import dev.gyre.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The state of a repository, asked of git by several commands at once. */
final class GitState {
    private static final int MAX_STATUS_CHARS = 2_000;
    private static final int MAX_LINE_CHARS = 200;
    private static final int NO_SUCH_KEY = 1;

    private final Path root;
    private final GitQuery query;
    private final CompletableFuture<Optional<Output>> configuration;
    private final CompletableFuture<Optional<Output>> status;
    private final CompletableFuture<Optional<Output>> commits;
    private final CompletableFuture<Optional<Output>> mainBranches;

    private GitState(Path root, GitQuery query) {
        this.root = root;
        this.query = query;
        configuration = query.start(List.of("config", "--null", "--get-regexp", "^(filter\\.|user\\.name$)"));
        status = configuration.thenCompose(output -> output.flatMap(GitState::statusWithoutFilters)
                .map(query::start)
                .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty())));
        commits = query.start(List.of("log", "-5", "--no-show-signature", "--no-color", "--format=%h %s"));
        mainBranches = query.start(List.of(
                "for-each-ref",
                "--sort=-symref",
                "--format=%(if)%(symref)%(then)%(symref:lstrip=3)%(else)%(refname:lstrip=2)%(end)",
                "refs/remotes/origin/HEAD",
                "refs/heads/main",
                "refs/heads/master"));
    }

    /** Starts asking, unless the folder is outside any repository or git is not installed. */
    static Optional<GitState> start(Workspace workspace) {
        return rootOf(workspace.folder())
                .flatMap(root -> Programs.find("git", workspace.environment())
                        .map(git -> new GitState(root, new GitQuery(git, root, workspace))));
    }

    /** Returns the top of the work tree that a folder is in. */
    static Optional<Path> rootOf(Path folder) {
        for (Path candidate = folder; candidate != null; candidate = candidate.getParent()) {
            if (Files.exists(candidate.resolve(".git"))) {
                return Optional.of(candidate);
            }
        }
        return Optional.empty();
    }

    /** Waits for the answers, and returns them as lines that each start with a line break. */
    String describe(Consumer<String> warnings) {
        List<String> changes = linesOf(status);
        StringBuilder text = new StringBuilder("\n\n# Git, as this conversation began\nRepository: " + root);
        branch(changes).ifPresent(branch -> text.append("\nBranch: ").append(brief(branch)));
        linesOf(mainBranches).stream()
                .findFirst()
                .ifPresent(main -> text.append("\nMain branch: ").append(brief(main)));
        user().ifPresent(user -> text.append("\nUser: ").append(brief(user)));
        List<String> recent = linesOf(commits);
        if (!recent.isEmpty()) {
            text.append("\nRecent commits:");
            recent.forEach(commit -> text.append('\n').append(brief(commit)));
        }
        if (changes.isEmpty()) {
            warnings.accept("The git status of " + root
                    + " was left out: git failed, took too long, or could not be kept from running filters");
            return text + "\nStatus: unknown";
        }
        return text + "\nStatus:"
                + (changes.size() == 1 ? " clean" : "\n" + cut(String.join("\n", changes.subList(1, changes.size()))));
    }

    /** The status opens with a line such as {@code ## topic...origin/topic}, which saves a process. */
    private Optional<String> branch(List<String> changes) {
        List<String> lines = changes.isEmpty() ? linesOf(query.start(List.of("branch", "--show-current"))) : changes;
        return lines.stream().findFirst().map(line -> line.replaceAll("^## (No commits yet on )?|\\.\\.\\..*", ""));
    }

    private Optional<String> user() {
        String prefix = "user.name\n";
        return configuration.join().stream()
                .flatMap(GitState::entries)
                .filter(entry -> entry.startsWith(prefix))
                .reduce((earlier, later) -> later)
                .map(entry -> entry.substring(prefix.length()));
    }

    /**
     * Returns the status command with each filter's settings emptied, or nothing if not all filters can be named.
     * Submodules have configurations of their own, so they are not entered.
     */
    private static Optional<List<String>> statusWithoutFilters(Output configuration) {
        List<String> keys = entries(configuration)
                .filter(entry -> entry.startsWith("filter."))
                .map(entry -> entry.split("\n", 2)[0])
                .toList();
        boolean allNamed = configuration.complete()
                && configuration.exitCode() <= NO_SUCH_KEY
                && keys.stream().allMatch(US_ASCII.newEncoder()::canEncode);
        if (!allNamed) {
            return Optional.empty();
        }
        List<String> arguments = new ArrayList<>();
        keys.forEach(key -> arguments.add(
                "--config-env=" + key + "=" + GitQuery.EMPTY_VARIABLE)); // -c would split a name at its "="
        arguments.addAll(List.of(
                "status", "--porcelain", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all"));
        return Optional.of(arguments);
    }

    private static Stream<String> entries(Output configuration) {
        return Arrays.stream(configuration.text().split("\0"));
    }

    private static List<String> linesOf(CompletableFuture<Optional<Output>> command) {
        return command.join()
                .filter(output -> output.exitCode() == 0)
                .map(output -> output.text().lines().toList())
                .orElse(List.of());
    }

    private static String cut(String changes) {
        return changes.length() <= MAX_STATUS_CHARS
                ? changes
                : Texts.head(changes, MAX_STATUS_CHARS) + "\n(cut here; run git status for the rest)";
    }

    private static String brief(String line) {
        return Texts.brief(line, MAX_LINE_CHARS);
    }
}

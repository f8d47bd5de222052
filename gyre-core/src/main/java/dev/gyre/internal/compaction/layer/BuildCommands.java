package dev.gyre.internal.compaction.layer;

import dev.gyre.internal.permission.shell.Script;
import dev.gyre.internal.permission.shell.Word;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells builds and installs from commands whose output is the point. In doubt, a command is not a build. */
final class BuildCommands {
    /** These only prepare the build, and print next to nothing. */
    private static final Set<String> PREPARING =
            Set.of("", "cd", "export", "unset", "set", "source", ".", "mkdir", "rm");

    /** These run what their arguments name. */
    private static final Set<String> RUNNERS =
            Set.of("sh", "bash", "zsh", "env", "time", "timeout", "nice", "sudo", "npx", "python", "python3");

    private static final Set<String> BUILDERS = Set.of(
            "make",
            "gmake",
            "ninja",
            "cmake",
            "configure",
            "meson",
            "javac",
            "tsc",
            "webpack",
            "msbuild",
            "xcodebuild",
            "ant");

    /** These also list and query, so one of their arguments must be a goal. */
    private static final Set<String> MANAGERS = Set.of(
            "mvn",
            "mvnw",
            "mvnd",
            "gradle",
            "gradlew",
            "sbt",
            "bazel",
            "cargo",
            "go",
            "dotnet",
            "swift",
            "mix",
            "cabal",
            "stack",
            "npm",
            "pnpm",
            "yarn",
            "bun",
            "vite",
            "pip",
            "pip3",
            "uv",
            "poetry",
            "conda",
            "mamba",
            "micromamba",
            "gem",
            "bundle",
            "composer",
            "apt",
            "apt-get",
            "apk",
            "dnf",
            "yum",
            "brew",
            "docker",
            "podman");

    /** For these, {@code run} names a goal of the project. For the others it starts a program. */
    private static final Set<String> SCRIPT_RUNNERS = Set.of("npm", "pnpm", "yarn", "bun");

    private static final Pattern GOAL =
            Pattern.compile("(.*:)?(build|compile|assemble|package|install|verify|test|ci|add|sync|restore)([A-Z].*)?");
    private static final Pattern QUERY = Pattern.compile(
            "-[nhpq]|-*(help|list.*|tree|dependencies|dry-run|version|show.*|print.*)|.*:(tree|list|analyze)|help:.*|ls|view|info|inspect|logs|search|why|exec");
    private static final Pattern OPTION = Pattern.compile("-.*|\\d+[smh]?|\\w+=.*");
    private static final Pattern BUILD_SCRIPT =
            Pattern.compile("(.*[-_])?(re)?(build|compile|install|setup|bootstrap)([-_].*)?(\\.(sh|bash|py))?");

    private BuildCommands() {}

    /** Returns whether the script does nothing but build, and ends with a build, so that its status is the build's. */
    static boolean isBuild(String source) {
        Script script = Script.parse(source);
        boolean builds = false;
        for (Script.Part part : script.parts()) {
            if (part instanceof Script.Command command) {
                builds = isBuild(command.words().stream().map(Word::text).toList());
                if (!builds && !PREPARING.contains(command.baseName())) {
                    return false;
                }
            }
        }
        return builds && script.obscurity() == null;
    }

    private static boolean isBuild(List<String> words) {
        for (int i = 0; i < words.size(); i++) {
            String program =
                    words.get(i).substring(words.get(i).lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
            if (!RUNNERS.contains(program) && !OPTION.matcher(words.get(i)).matches()) {
                List<String> arguments = words.subList(i + 1, words.size());
                return arguments.stream().noneMatch(QUERY.asMatchPredicate())
                        && (MANAGERS.contains(program)
                                ? hasGoal(program, arguments)
                                : BUILDERS.contains(program)
                                        || BUILD_SCRIPT.matcher(program).matches());
            }
        }
        return false;
    }

    private static boolean hasGoal(String manager, List<String> arguments) {
        return arguments.stream().anyMatch(GOAL.asMatchPredicate())
                && (SCRIPT_RUNNERS.contains(manager) || !arguments.contains("run"));
    }
}

package dev.gyre.internal.permission;

import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.settings.Layer;
import dev.gyre.internal.settings.SettingsFiles;
import dev.gyre.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The files that govern Gyre, git, a build or the shell's start-up. Writing one is a way to run code later. */
final class ProtectedPaths {
    private static final List<String> IN_PROJECT =
            List.of((".git .claude .gyre .mcp.json .vscode .idea .husky .githooks"
                            + " .mvn .devcontainer .gitmodules .envrc .pre-commit-config.yaml")
                    .split(" "));
    private static final List<String> IN_HOME = List.of((".claude.json .gitconfig .profile .bashrc .bash_profile"
                    + " .bash_login .bash_logout .bash_aliases .zshrc .zshenv .zprofile .zlogin .zlogout .kshrc .cshrc"
                    + " .tcshrc .ripgreprc .mavenrc .ssh .config/git .config/fish")
            .split(" "));

    private final Workspace workspace;
    private final List<Layer> layers;
    private volatile @Nullable List<Path> places;

    ProtectedPaths(Workspace workspace, List<Layer> layers) {
        this.workspace = workspace;
        this.layers = layers;
    }

    boolean covers(Path path) {
        Path project = workspace.folder();
        boolean inProject = path.startsWith(project);
        String[] names = PathPattern.namesOf(path);
        for (int i = inProject ? project.getNameCount() : 0; i < names.length; i++) {
            String name = names[i].toLowerCase(Locale.ROOT);
            if ((IN_PROJECT.contains(name) || IN_HOME.contains(name)) && !leadsToWorkTree(names, i)) {
                return true;
            }
        }
        for (Path place : places()) {
            boolean holdsProject = project.startsWith(place) && !project.equals(place);
            if (path.startsWith(place)
                    && !(inProject && holdsProject)
                    && !leadsToWorkTree(names, place.getNameCount() - 1)) {
                return true;
            }
        }
        return false;
    }

    /** Whether changing all of a folder would change something protected. */
    boolean liesIn(Path folder) {
        return places().stream().anyMatch(place -> place.startsWith(folder)) || Files.exists(folder.resolve(".git"));
    }

    /** Returns the real paths of the well-known places, existing or not, so that a link to one gains nothing. */
    List<Path> places() {
        List<Path> known = places;
        if (known == null) {
            List<Path> spelled = new ArrayList<>(List.of(workspace.claudeHome(), workspace.gyreHome()));
            spelled.addAll(SettingsFiles.managedFolders());
            spelled.addAll(inFolder(workspace.folder()));
            for (String name : IN_HOME) {
                spelled.add(workspace.home().resolve(name));
            }
            for (Layer layer : layers) {
                if (layer.file() != null) {
                    spelled.add(layer.file());
                }
            }
            known = new ArrayList<>();
            for (Path place : spelled) {
                known.add(Files.exists(place, LinkOption.NOFOLLOW_LINKS) ? RealPaths.orItself(place) : place);
            }
            places = known;
        }
        return known;
    }

    /** Returns the protected names at the top of a working folder. */
    static List<Path> inFolder(Path folder) {
        List<Path> paths = new ArrayList<>();
        for (String name : IN_PROJECT) {
            paths.add(folder.resolve(name));
        }
        return paths;
    }

    private static boolean leadsToWorkTree(String[] names, int i) {
        return i >= 0
                && i + 2 < names.length
                && (names[i].equals(".claude") || names[i].equals(".gyre"))
                && names[i + 1].equals("worktrees");
    }
}

package dev.gyre.internal.permission;

import dev.gyre.error.GyreException;
import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.permission.Rule.Scope;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The path rules as a sandbox can enforce them: concrete paths, each with all below it. Some may not exist.
 *
 * @param writable the working folders, and what allow rules without wildcards add to them
 * @param readOnly what deny and ask rules for editing cover
 * @param protectedPaths what governs Gyre, git and the shell
 * @param hidden what deny and ask rules for reading cover
 */
public record SandboxPaths(List<Path> writable, List<Path> readOnly, List<Path> protectedPaths, List<Path> hidden) {
    static SandboxPaths of(RuleSet rules) {
        Set<Path> writable = new LinkedHashSet<>(rules.directories());

        for (Rule rule : rules.grants(Scope.EDIT)) {
            if (rule.path().isPlain() && !rules.isOn(RuleBook.BLOCK_WRITES)) {
                writable.add(rule.path().bases().getFirst());
            }
        }
        Set<Path> protectedPaths = new LinkedHashSet<>(rules.protectedPaths().places());
        rules.directories().forEach(folder -> protectedPaths.addAll(ProtectedPaths.inFolder(folder)));
        protectedPaths.removeIf(place -> !rules.protectedPaths().covers(place));
        // A rule for a link in the project must not make the link's target writable.
        writable.removeIf(path -> !RealPaths.orItself(path).equals(path));
        return new SandboxPaths(
                List.copyOf(writable),
                covered(rules, Scope.EDIT),
                List.copyOf(protectedPaths),
                covered(rules, Scope.READ));
    }

    private static List<Path> covered(RuleSet rules, Scope scope) {
        List<Rule> restrictions = rules.restrictions(scope);
        Set<Path> covered = new LinkedHashSet<>();
        Set<Path> toSearch = new LinkedHashSet<>();
        for (Rule rule : restrictions) {
            PathPattern pattern = rule.path();
            List<Path> places = pattern.isFloating()
                    ? rules.directories()
                    : List.of(pattern.bases().getFirst());
            (pattern.isPlain() ? covered : toSearch).addAll(places);
        }
        for (Path folder : toSearch) {
            List<Path> found = FolderSearch.find(
                    folder, each -> PathJudge.restriction(restrictions, each) != null, Integer.MAX_VALUE);
            if (found == null) {
                throw new GyreException(
                        "The sandbox cannot apply the path rules to " + folder + ", which has more than "
                                + FolderSearch.MAX_ENTRIES + " entries. Give the rules' paths without wildcards.");
            }
            found.forEach(path -> covered.add(RealPaths.orItself(path)));
        }
        return List.copyOf(covered);
    }
}

package dev.gyre.internal.permission;

import dev.gyre.internal.permission.Rule.Scope;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionUpdate;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Judges reading and writing a path, the same for a file tool as for a shell command. */
final class PathJudge {
    private final Hearing hearing;
    private final RuleSet rules;
    private final Findings findings;

    PathJudge(Hearing hearing) {
        this.hearing = hearing;
        this.rules = hearing.rules();
        this.findings = hearing.findings();
    }

    void read(Target target) {
        String part = "Reading " + Findings.quote(target.spelled());
        restrict(part, target, forThisTool(rules.restrictions(Scope.SUBJECT)));
        restrictRead(part, target);
        if (isFreeToRead(target)) {
            findings.allow(part + " needs no approval in the working folders.");
            return;
        }
        Rule grant = grant(Scope.READ, "Read", target);
        if (grant == null) {
            findings.needApproval(
                    part + " goes outside the working folders, and no allow rule covers it.",
                    List.of(PermissionUpdate.allow(ruleFor("Read", target))));
        } else {
            findings.allow(part, grant);
        }
    }

    void write(Target target, String part) {
        restrictWrite(part, target);
        Rule grant = grant(Scope.EDIT, "Edit", target);
        if (hearing.planning()) {
            hearing.holdForPlan(part);
        } else if (grant != null) {
            findings.allow(part, grant);
        } else if (isFreeToWrite(target)) {
            findings.allow(part + " needs no approval there in the mode "
                    + hearing.mode().id() + ".");
        } else {
            findings.needApproval(
                    part + (target.isInside(rules.directories()) ? "" : ", outside the working folders,")
                            + " is not covered by any allow rule.",
                    List.of(PermissionUpdate.allow(ruleFor("Edit", target))));
        }
    }

    void restrictRead(String part, Target target) {
        restrict(part, target, rules.restrictions(Scope.READ));
        if (rules.isOn(RuleBook.BLOCK_READS) && !isFreeToRead(target)) {
            findings.deny(part + " is refused by the setting " + RuleBook.BLOCK_READS + ".");
        }
    }

    /** A file that may not be read may not be changed either, since an edit shows what it replaces. */
    void restrictWrite(String part, Target target) {
        findings.changesSomething();
        restrict(part, target, rules.restrictions(Scope.EDIT));
        restrict(part, target, rules.restrictions(Scope.READ));

        if (rules.isOn(RuleBook.BLOCK_WRITES) && !target.isInside(rules.directories())) {
            findings.deny(part + " is refused by the setting " + RuleBook.BLOCK_WRITES + ".");
        }
        for (Path name : target.names()) {
            if (rules.protectedPaths().covers(name)) {
                findings.protect(part + " touches a protected path, which no allow rule covers.");
            }
        }
    }

    /** Judges a command that changes all of a folder. */
    void restrictWriteBelow(String part, Target target) {
        for (Path folder : target.real()) {
            if (Files.isDirectory(folder) && rules.protectedPaths().liesIn(folder)) {
                findings.protect(part + " reaches protected paths inside it, which no allow rule covers.");
            }
        }
        restrictBelow(part, target, Scope.EDIT);
        restrictBelow(part, target, Scope.READ);
    }

    /** Asks about a command that goes through a whole folder, if a rule covers something in it. */
    void restrictBelow(String part, Target target, Scope scope) {
        Rule rule = restrictionBelow(target, scope);
        if (rule != null) {
            findings.insist(part + " may reach files under " + rule
                    + ". Name the files, or search with the Grep tool, which leaves those out.");
        }
    }

    @Nullable
    Rule restrictionBelow(Target target, Scope scope) {
        for (Path folder : Set.copyOf(target.real())) {
            List<Rule> near = new ArrayList<>();
            for (Rule rule : rules.restrictions(scope)) {
                if (rule.path().reachesInto(folder)) {
                    near.add(rule);
                }
            }
            if (!near.isEmpty() && Files.isDirectory(folder)) {
                List<Path> found = FolderSearch.find(folder, each -> restriction(near, each) != null, 1);
                if (found == null || !found.isEmpty()) {
                    return found == null ? near.getFirst() : restriction(near, Target.of(found.getFirst()));
                }
            }
        }
        return null;
    }

    /** Whether a shell command may read this with no rule of its own. */
    boolean mayRead(Target target) {
        return isFreeToRead(target) || grant(Scope.READ, "Read", target) != null;
    }

    boolean isFreeToWrite(Target target) {
        return hearing.mode() == PermissionMode.ACCEPT_EDITS && target.isInside(rules.directories());
    }

    /** Returns the first of these rules that covers the target under any of its names. */
    static @Nullable Rule restriction(List<Rule> candidates, Target target) {
        if (candidates.isEmpty()) {
            return null;
        }
        List<String[]> names = new ArrayList<>(3);
        for (Path name : target.names()) {
            names.add(PathPattern.namesOf(name));
        }
        for (Rule rule : candidates) {
            for (String[] name : names) {
                if (rule.path().matches(name)) {
                    return rule;
                }
            }
        }
        return null;
    }

    private void restrict(String part, Target target, List<Rule> candidates) {
        Rule rule = restriction(candidates, target);
        if (rule != null) {
            findings.restrict(part, rule);
        }
    }

    private boolean isFreeToRead(Target target) {
        for (Path path : target.real()) {
            if (!Target.isInside(path, rules.directories())
                    && !hearing.spilled().test(path)) {
                return false;
            }
        }
        return true;
    }

    /** Finds the allow rule for a target. It must cover the real path, so a rule for a link does not reach its target. */
    private @Nullable Rule grant(Scope scope, String family, Target target) {
        Rule whole = rules.grantOf(family);
        whole = whole == null ? rules.grantOf(hearing.tool()) : whole;
        if (whole != null) {
            return whole;
        }
        List<Rule> candidates = new ArrayList<>(rules.grants(scope));
        candidates.addAll(forThisTool(rules.grants(Scope.SUBJECT)));
        Rule found = null;
        for (Path real : target.real()) {
            found = restriction(candidates, Target.ofReal(real));
            if (found == null) {
                break;
            }
        }
        return found;
    }

    private List<Rule> forThisTool(List<Rule> candidates) {
        List<Rule> own = new ArrayList<>();
        for (Rule rule : candidates) {
            if (rule.namesTool(hearing.tool())) {
                own.add(rule);
            }
        }
        return own;
    }

    private static String ruleFor(String family, Target target) {
        return family + "(/" + target.real().getFirst().toString().replaceAll("[*?\\[\\\\]", "\\\\$0") + ")";
    }
}

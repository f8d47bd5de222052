package dev.gyre.internal.permission;

import static java.util.Objects.requireNonNull;

import dev.gyre.internal.permission.Rule.Scope;
import dev.gyre.permission.Behavior;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules and folders in force at one moment, sorted so that a call meets only the rules that can concern it. */
final class RuleSet {
    private final List<Rule> all;
    private final List<Path> directories;
    private final Set<String> switches;
    private final ProtectedPaths protectedPaths;
    private final List<Rule> restrictionsByName = new ArrayList<>();
    private final Map<Scope, List<Rule>> restrictionsByScope = new HashMap<>();
    private final Map<Scope, List<Rule>> grantsByScope = new HashMap<>();

    /**
     * Sorts rules.
     *
     * @param directories the real paths of the project and the folders that count as it
     * @param switches the restricting settings that are on
     */
    RuleSet(List<Rule> rules, List<Path> directories, Set<String> switches, ProtectedPaths protectedPaths) {
        this.all = List.copyOf(rules);
        this.directories = List.copyOf(directories);
        this.switches = switches;
        this.protectedPaths = protectedPaths;
        for (Scope scope : Scope.values()) {
            restrictionsByScope.put(scope, new ArrayList<>());
            grantsByScope.put(scope, new ArrayList<>());
        }
        for (Behavior behavior : List.of(Behavior.DENY, Behavior.ASK, Behavior.ALLOW)) {
            for (Rule rule : rules) {
                if (rule.behavior() == behavior && rule.restricts()) {
                    if (rule.mayMatchByName()) {
                        restrictionsByName.add(rule);
                    }
                    restrictions(rule.scope()).add(rule);
                } else if (rule.behavior() == behavior) {
                    grants(rule.scope()).add(rule);
                }
            }
        }
    }

    RuleSet plus(List<Rule> more) {
        if (more.isEmpty()) {
            return this;
        }
        List<Rule> joined = new ArrayList<>(all);
        joined.addAll(more);
        return new RuleSet(joined, directories, switches, protectedPaths);
    }

    /** Returns the same folders under these rules alone. */
    RuleSet only(List<Rule> rules) {
        return new RuleSet(rules, directories, Set.of(), protectedPaths);
    }

    List<Rule> all() {
        return all;
    }

    List<Rule> restrictionsByName() {
        return restrictionsByName;
    }

    /** Returns the deny rules and then the ask rules, so the first that matches is the one that decides. */
    List<Rule> restrictions(Scope scope) {
        return requireNonNull(restrictionsByScope.get(scope));
    }

    List<Rule> grants(Scope scope) {
        return requireNonNull(grantsByScope.get(scope));
    }

    /** Returns the allow rule that covers every call of a tool, if there is one. */
    @Nullable
    Rule grantOf(String tool) {
        for (Rule rule : grants(Scope.TOOL)) {
            if (rule.namesTool(tool)) {
                return rule;
            }
        }
        return null;
    }

    /** Returns the allow rule that covers a command in one of its forms, if there is one. */
    @Nullable
    Rule grantOfCommand(List<String> forms, boolean exact) {
        for (Rule rule : grants(Scope.COMMAND)) {
            for (String form : forms) {
                if ((!exact || rule.command().isExact()) && rule.command().matches(form)) {
                    return rule;
                }
            }
        }
        return null;
    }

    boolean restrictsPaths() {
        return !restrictions(Scope.READ).isEmpty()
                || !restrictions(Scope.EDIT).isEmpty()
                || isOn(RuleBook.BLOCK_READS)
                || isOn(RuleBook.BLOCK_WRITES);
    }

    List<Path> directories() {
        return directories;
    }

    boolean isOn(String setting) {
        return switches.contains(setting);
    }

    ProtectedPaths protectedPaths() {
        return protectedPaths;
    }
}

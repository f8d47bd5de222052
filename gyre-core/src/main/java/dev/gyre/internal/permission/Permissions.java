package dev.gyre.internal.permission;

import dev.gyre.internal.permission.Rule.Scope;
import dev.gyre.internal.settings.Settings;
import dev.gyre.permission.Behavior;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.tool.Access;
import dev.gyre.workspace.Workspace;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Says whether a call may run, must be asked about or is refused. Deny rules come first, then ask rules, protected
 * paths, the mode and allow rules. Thread-safe, and always as current as its {@link Settings}.
 */
public final class Permissions {
    private final RuleBook book;
    private final Predicate<Path> spilled;
    private final @Nullable Permissions parent;
    private final @Nullable PermissionMode ceiling;

    /** A subagent's denials and a skill's temporary rules: they hold here and in subagents, never in the parent. */
    private final List<Rule> own = new CopyOnWriteArrayList<>();

    /** Ends temporary rules. */
    public interface Grant extends AutoCloseable {
        @Override
        void close();
    }

    /**
     * Takes the rules of a conversation.
     *
     * @param freelyReadable tests for the real paths of this session's saved output
     * @throws GyreException for a malformed rule, a missing folder or a mode that the settings forbid
     */
    public Permissions(
            Workspace workspace, Settings settings, PermissionOptions options, Predicate<Path> freelyReadable) {
        this(new RuleBook(workspace, settings, options), freelyReadable, null, null);
    }

    private Permissions(
            RuleBook book, Predicate<Path> spilled, @Nullable Permissions parent, @Nullable PermissionMode ceiling) {
        this.book = book;
        this.spilled = spilled;
        this.parent = parent;
        this.ceiling = ceiling;
    }

    public Verdict judge(String toolName, ObjectNode input, Access access) {
        if (access instanceof Access.Command command && command.sandboxed() && !sandboxKnowsAllRules()) {
            return judge(
                    toolName,
                    input,
                    new Access.Command(command.command(), command.folder(), false, command.background()));
        }
        return judge(ruleSet(), mode(), toolName, input, access);
    }

    /** The sandbox is the conversation's, so it hides nothing that is denied only to a subagent. */
    private boolean sandboxKnowsAllRules() {
        return parent == null || (own.isEmpty() && parent.sandboxKnowsAllRules());
    }

    private Verdict judge(RuleSet rules, PermissionMode mode, String toolName, ObjectNode input, Access access) {
        Hearing hearing = new Hearing(toolName, book, rules, mode, spilled, new Findings());
        try {
            new CallJudge(hearing).judge(input, access);
        } catch (InvalidPathException e) {
            hearing.findings().changesSomething();
            hearing.findings().deny("The call has a path that cannot be checked: " + e.getReason() + ".");
        }
        return hearing.findings().verdict(mode == PermissionMode.BYPASS_PERMISSIONS, mayAsk());
    }

    /**
     * Whether one rule would catch a call if it were a deny rule, as a hook's condition asks. A command that cannot be
     * checked against it counts as caught, since the hook may be a guard.
     *
     * @throws GyreException if the rule is malformed
     */
    public boolean matches(String rule, String toolName, ObjectNode input, Access access) {
        RuleSet only = book.current().only(book.parse(Behavior.DENY, List.of(rule), "a condition"));
        return judge(only, PermissionMode.BYPASS_PERMISSIONS, toolName, input, access)
                .explicit();
    }

    /** Whether a deny rule covers every call of a tool, so that the model need not hear of it. */
    public boolean hides(String toolName) {
        for (Rule rule : ruleSet().restrictions(Scope.TOOL)) {
            if (rule.behavior() == Behavior.DENY && rule.namesTool(toolName)) {
                return true;
            }
        }
        return false;
    }

    /** Returns a test of real paths, which is false where a deny or ask rule covers reading. It touches no disk. */
    public Predicate<Path> readable() {
        List<Rule> restrictions = ruleSet().restrictions(Scope.READ);
        return path -> restrictions.isEmpty() || PathJudge.restriction(restrictions, Target.ofReal(path)) == null;
    }

    public PermissionMode mode() {
        PermissionMode inherited = parent == null ? book.mode() : parent.mode();
        return ceiling != null && breadth(ceiling) < breadth(inherited) ? ceiling : inherited;
    }

    /** Whether a question may be put at all. If not, what would be asked about is denied. */
    public boolean mayAsk() {
        if (parent != null) {
            return ceiling != PermissionMode.DONT_ASK && parent.mayAsk();
        }
        return book.mode() != PermissionMode.DONT_ASK && !book.current().isOn(RuleBook.NEVER_ASK);
    }

    /**
     * Changes the permissions of the whole conversation, and saves the change below {@code .gyre} if it says so.
     *
     * @throws GyreException if the update is malformed, forbidden or cannot be saved; nothing has changed then
     */
    public void apply(PermissionUpdate update) {
        book.apply(update);
    }

    /** Returns the real paths of the project and then of the other folders that count as it. */
    public List<Path> directories() {
        return book.current().directories();
    }

    /** Returns every rule in force. */
    public List<Rule> rules() {
        return ruleSet().all();
    }

    /** Returns permissions that follow these as they change, with more denied and a mode that is no wider. */
    public Permissions forSubagent(@Nullable PermissionMode mode, List<String> extraDeny) {
        Permissions child = new Permissions(book, spilled, this, mode);
        child.own.addAll(book.parse(Behavior.DENY, extraDeny, "the subagent's definition"));
        return child;
    }

    /** Allows more until the result is closed. The caller sees to it that the rules come from a trusted place. */
    public Grant allowForNow(List<String> rules) {
        List<Rule> granted = book.parse(Behavior.ALLOW, rules, "the running command or skill");
        if (!book.onlyManagedGrants()) {
            own.addAll(granted);
        }
        return () -> own.removeAll(granted);
    }

    /** Denies more until the result is closed. */
    public Grant denyForNow(List<String> rules) {
        List<Rule> denied = book.parse(Behavior.DENY, rules, "the running command, skill or agent");
        own.addAll(denied);
        return () -> own.removeAll(denied);
    }

    /** Applies the updates that another conversation has had, as this one takes its place. */
    public void takeOver(Permissions other) {
        book.takeOver(other.book);
    }

    /** Returns the paths for a sandbox as they are now. Rules with wildcards cost a walk through their folders. */
    public SandboxPaths sandboxPaths() {
        return SandboxPaths.of(ruleSet());
    }

    private RuleSet ruleSet() {
        return (parent == null ? book.current() : parent.ruleSet()).plus(own);
    }

    private static int breadth(PermissionMode mode) {
        return List.of(
                        PermissionMode.PLAN,
                        PermissionMode.DONT_ASK,
                        PermissionMode.DEFAULT,
                        PermissionMode.ACCEPT_EDITS,
                        PermissionMode.BYPASS_PERMISSIONS)
                .indexOf(mode);
    }
}

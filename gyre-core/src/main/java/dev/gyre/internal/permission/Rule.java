package dev.gyre.internal.permission;

import dev.gyre.internal.file.Wildcard;
import dev.gyre.internal.settings.RuleText;
import dev.gyre.internal.support.Names;
import dev.gyre.internal.tool.ToolNames;
import dev.gyre.permission.Behavior;
import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One permission rule, ready to be matched, and where it came from. Immutable. */
public final class Rule {
    /** What a rule is held against. */
    enum Scope {
        /** Every call of a tool. */
        TOOL,
        COMMAND,
        READ,
        EDIT,
        /** Something else in the calls of the one tool that it names. */
        SUBJECT
    }

    private final Behavior behavior;
    private final RuleText text;
    private final String source;
    private final Scope scope;
    private final Path root;
    private final Workspace workspace;
    private final CommandPattern command;
    private volatile @Nullable PathPattern path;

    /** Reads a rule whose paths, if they start with one slash, start in {@code root}. */
    Rule(Behavior behavior, String rule, String source, Path root, Workspace workspace) {
        this.behavior = behavior;
        this.text = RuleText.parse(rule);
        this.source = source;
        this.root = root;
        this.workspace = workspace;
        this.command = new CommandPattern(text.specifier());
        this.scope = text.specifier().isEmpty()
                ? Scope.TOOL
                : switch (text.tool().toLowerCase(Locale.ROOT)) {
                    case "bash" -> Scope.COMMAND;
                    case "read" -> Scope.READ;
                    case "edit" -> Scope.EDIT;
                    case "write", "multiedit", "notebookedit" -> restricts() ? Scope.EDIT : Scope.SUBJECT;
                    default -> Scope.SUBJECT;
                };
    }

    public Behavior behavior() {
        return behavior;
    }

    /** Returns the rule as it was written. */
    public String text() {
        return text.text();
    }

    /** Names the file or other place that the rule came from. */
    public String source() {
        return source;
    }

    @Override
    public String toString() {
        return "the " + Names.of(behavior) + " rule " + text() + " from " + source;
    }

    Scope scope() {
        return scope;
    }

    boolean restricts() {
        return behavior != Behavior.ALLOW;
    }

    CommandPattern command() {
        return command;
    }

    /** Compiled on first use, because that looks at the disk. */
    PathPattern path() {
        PathPattern compiled = path;
        if (compiled == null) {
            compiled = new PathPattern(text.specifier(), restricts(), root, workspace);
            path = compiled;
        }
        return compiled;
    }

    boolean namesTool(String tool) {
        String name = text.tool();
        if (name.startsWith("mcp__")) {
            int serverEnd = name.indexOf("__", "mcp__".length());
            int star = name.indexOf('*');
            if (star < 0) {
                return name.equals(tool) || (serverEnd < 0 && tool.startsWith(name + "__"));
            }
            return (restricts() || (serverEnd > 0 && serverEnd < star)) && Wildcard.TEXT.matches(name, tool);
        }
        return (restricts() && name.contains("*"))
                ? Wildcard.TEXT.matches(name, tool)
                : ToolNames.current(name).equalsIgnoreCase(ToolNames.current(tool));
    }

    /** Whether the tool's name and input alone could be enough for a match. */
    boolean mayMatchByName() {
        return scope == Scope.TOOL || text.specifier().indexOf(':') > 0;
    }

    /** Whether this is {@code Tool(field:value)} and the call has such a field. */
    boolean matchesField(String tool, JsonNode input) {
        int colon = text.specifier().indexOf(':');
        if (colon < 1 || !namesTool(tool)) {
            return false;
        }
        JsonNode value = input.path(text.specifier().substring(0, colon).strip());
        return value.isValueNode()
                && Wildcard.TEXT.matches(text.specifier().substring(colon + 1).strip(), value.asString());
    }

    /** Matches the name of a subagent or skill, which arguments may follow. */
    boolean matchesSubject(String subject) {
        return command.matches(subject) || (restricts() && subject.startsWith(text.specifier() + " "));
    }

    boolean matchesHost(String host) {
        if (!text.specifier().startsWith("domain:")) {
            return false;
        }
        String pattern = hostName(text.specifier().substring("domain:".length()));
        List<String> wanted = List.of(pattern.split("\\.", -1));
        List<String> labels = List.of(host.split("\\.", -1));
        int extra = labels.size() - wanted.size();
        if (extra < 0 || (extra > 0 && !wanted.getFirst().equals("*"))) {
            return false;
        }
        return IntStream.range(0, wanted.size())
                .allMatch(i -> Wildcard.TEXT.matches(wanted.get(i), labels.get(i + extra)));
    }

    /** Returns a host in lower case and without the final dot, neither of which changes where it leads. */
    static String hostName(String host) {
        String name = host.strip().toLowerCase(Locale.ROOT);
        return name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
    }
}

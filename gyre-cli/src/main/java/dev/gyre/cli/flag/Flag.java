package dev.gyre.cli.flag;

import java.util.List;

/** The flags of a conversation, in the order of the help text. They are spelled as Agent SDK hosts spell them. */
public enum Flag {
    PRINT("-p --print", "Answer one prompt and exit."),
    OUTPUT_FORMAT("--output-format", "FORMAT", "text (default), json or stream-json."),
    INPUT_FORMAT("--input-format", "FORMAT", "text (default), or stream-json for many turns and the control protocol."),
    PARTIAL_MESSAGES("--include-partial-messages", "With stream-json, print each piece of a reply."),
    REPLAY_USER_MESSAGES("--replay-user-messages", "With stream-json, print each stored prompt."),
    JSON_SCHEMA("--json-schema", "JSON", "Make the answer fit this JSON Schema."),

    MODEL("--model", "NAME", "An id, an alias (opus, sonnet, haiku, fable) or PROVIDER/NAME."),
    FALLBACK_MODEL("--fallback-model", "NAME", "Takes over when the model is overloaded."),
    EFFORT("--effort", "LEVEL", "low, medium, high, xhigh or max."),
    THINKING("--thinking", "MODE", "adaptive (default) or disabled."),
    MAX_THINKING_TOKENS("--max-thinking-tokens", "N", "A budget for thinking."),
    MAX_TOKENS("--max-tokens", "N", "The output limit of one reply; 32000 by default."),
    MAX_TURNS("--max-turns", "N", "Stop after this many replies of the model."),
    MAX_BUDGET_USD("--max-budget-usd", "DOLLARS", "Never spend more than this."),
    TASK_BUDGET("--task-budget", "N", "Tell the model how many tokens the task may take."),
    BETAS("--betas", "NAME...", "API betas to turn on."),

    SYSTEM_PROMPT("--system-prompt", "TEXT", "Replace the coding prompt."),
    SYSTEM_PROMPT_FILE("--system-prompt-file", "FILE", "The same, from a file."),
    APPEND_SYSTEM_PROMPT("--append-system-prompt", "TEXT", "Add to the system prompt."),
    APPEND_SYSTEM_PROMPT_FILE("--append-system-prompt-file", "FILE", "The same, from a file."),
    NO_GIT_CONTEXT("--no-git-context", "Do not tell the model the state of the repository."),
    NO_INSTRUCTIONS("--no-instructions", "Do not read CLAUDE.md, AGENTS.md or rule files."),
    BARE("--bare", "Skip git context and instructions, and do not sync the session to disk."),

    TOOLS("--tools", "NAME...", "Offer only these built-in tools: \"\" for none, default for all."),
    ALLOWED_TOOLS("--allowedTools --allowed-tools", "RULE...", "Allow rules, such as \"Edit,Bash(mvn *)\"."),
    DISALLOWED_TOOLS("--disallowedTools --disallowed-tools", "RULE...", "Deny rules."),
    PERMISSION_MODE("--permission-mode", "MODE", "default, acceptEdits, plan, dontAsk or bypassPermissions."),
    SKIP_PERMISSIONS("--dangerously-skip-permissions", "The same as --permission-mode bypassPermissions."),
    PERMISSION_PROMPT_TOOL("--permission-prompt-tool", "stdio", "Ask the host over the control protocol."),
    PERMISSION_PROMPTS("--permission-prompts", "none", "Refuse the calls that would need a question."),
    ADD_DIR("--add-dir", "FOLDER...", "More folders that count as the project."),
    SANDBOX("--sandbox", "Confine commands with bubblewrap."),
    TRUST_PROJECT("--trust-project", "Let the project's files run hooks and servers, and widen permissions."),
    NO_TRUST_PROJECT("--no-trust-project", "Ignore those files, even if they have a PreToolUse hook."),

    SETTINGS("--settings", "JSON|FILE", "More settings."),
    SETTING_SOURCES(
            "--setting-sources", "LIST", "Which settings to read: any of user, project and local; all by default."),
    MANAGED_SETTINGS("--managed-settings", "JSON", "Settings that rank above all others."),
    MCP_CONFIG("--mcp-config", "JSON|FILE...", "MCP servers."),
    STRICT_MCP_CONFIG("--strict-mcp-config", "Use no other MCP servers."),
    AGENTS("--agents", "JSON", "Subagent definitions."),
    AGENT("--agent", "NAME", "Run the main agent as this definition."),
    COORDINATOR("--coordinator", "The main agent only delegates to subagents."),

    CONTINUE("-c --continue", "Go on with this folder's last session."),
    RESUME("-r --resume", "[ID]", "Go on with a session; in the terminal, with no id, pick one."),
    SESSION_ID("--session-id", "ID", "The id of the new session."),
    FORK_SESSION("--fork-session", "Go on in a copy of the session."),
    RESUME_SESSION_AT("--resume-session-at", "MESSAGE", "Go on from this message."),
    NO_SESSION_PERSISTENCE("--no-session-persistence", "Store nothing."),
    APPROVE("--approve", "Allow the call that the resumed session is waiting on."),
    REJECT("--reject", "[REASON]", "Refuse that call."),

    CLUSTER("--cluster", "HOST:PORT", "Run on the workers of this Temporal server."),
    CLUSTER_STORE("--cluster-store", "JDBC_URL", "The cluster's PostgreSQL database; or set GYRE_CLUSTER_STORE."),
    CLUSTER_FOLDER("--cluster-folder", "FOLDER", "The project, below the workers' root; the root by default."),
    CLUSTER_NAMESPACE("--cluster-namespace", "NAME", "The Temporal namespace, if it is not \"default\"."),
    CLUSTER_QUEUE("--cluster-queue", "NAME", "The workers' task queue; gyre by default."),
    CLUSTER_TLS("--cluster-tls", "Connect to Temporal with TLS."),
    CLUSTER_CA("--cluster-ca", "FILE", "The PEM certificates to trust for TLS."),
    CLUSTER_CERT("--cluster-cert", "FILE", "The PEM certificate for mutual TLS."),
    CLUSTER_KEY("--cluster-key", "FILE", "Its PEM key, in PKCS #8."),
    REQUEST_ID("--request-id", "ID", "With --cluster, a repeat of this id shows the turn and does not run it again."),

    DEBUG("--debug", "Log each event on standard error."),
    DEBUG_FILE("--debug-file", "FILE", "Log each event to a file."),
    VERSION("-v --version", "Print the version."),
    HELP("-h --help", "Print this."),

    // Hosts pass these, and they have no line in the help. It is harmless to ignore all but the first.
    AWAIT_INITIALIZE("--await-initialize", ""),
    VERBOSE("--verbose", ""),
    THINKING_DISPLAY("--thinking-display", "MODE", ""),
    HOOK_EVENTS("--include-hook-events", ""),
    ALLOW_SKIP_PERMISSIONS("--allow-dangerously-skip-permissions", "");

    /** How many values a flag takes. */
    enum Arity {
        NONE,
        OPTIONAL,
        ONE,
        MANY
    }

    private final String names;
    private final String value;
    private final String description;

    Flag(String names, String description) {
        this(names, "", description);
    }

    /** A value label in brackets is optional, and one that ends in dots takes several. */
    Flag(String names, String value, String description) {
        this.names = names;
        this.value = value;
        this.description = description;
    }

    /** Returns the first long name. */
    @Override
    public String toString() {
        return names.substring(names.indexOf("--")).split(" ", 2)[0];
    }

    List<String> names() {
        return List.of(names.split(" ", -1));
    }

    String valueLabel() {
        return value;
    }

    /** Returns the line in the help, or empty text for a flag that has none. */
    String description() {
        return description;
    }

    Arity arity() {
        if (value.isEmpty()) {
            return Arity.NONE;
        }
        return value.startsWith("[") ? Arity.OPTIONAL : value.endsWith("...") ? Arity.MANY : Arity.ONE;
    }
}

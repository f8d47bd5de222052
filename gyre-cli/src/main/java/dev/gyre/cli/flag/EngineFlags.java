package dev.gyre.cli.flag;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.cli.io.ControlCharacters;
import dev.gyre.cli.io.Invocation;
import dev.gyre.error.GyreException;
import dev.gyre.internal.agent.AgentDefinitions;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.internal.support.Texts;
import dev.gyre.model.Effort;
import dev.gyre.model.Thinking;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Turns flags into options of the engine. */
public final class EngineFlags {
    private final Flags flags;
    private final Invocation invocation;
    private final EngineBuilder engine;

    private EngineFlags(Flags flags, Invocation invocation, EngineBuilder engine) {
        this.flags = flags;
        this.invocation = invocation;
        this.engine = engine;
    }

    /** Returns a builder with all that the flags say. A front end adds its callbacks. */
    public static EngineBuilder builder(Gyre gyre, Flags flags, Invocation invocation) {
        EngineFlags translation = new EngineFlags(
                flags, invocation, gyre.engine(invocation.folder()).mentions(true));
        translation.model();
        translation.prompt();
        translation.permissions();
        translation.settings();
        translation.agents();
        translation.session();
        translation.output();
        return translation.engine;
    }

    /** Returns how far the flags trust the project. With neither flag, an earlier decision holds. */
    public static Trust trust(Flags flags) {
        flags.requireNotBoth(Flag.TRUST_PROJECT, Flag.NO_TRUST_PROJECT);
        if (flags.has(Flag.TRUST_PROJECT)) {
            return Trust.TRUSTED;
        }
        return flags.has(Flag.NO_TRUST_PROJECT) ? Trust.UNTRUSTED : Trust.REMEMBERED;
    }

    private SettingSource[] settingSources() {
        return flags.has(Flag.SETTING_SOURCES)
                ? flags.parsedList(
                                Flag.SETTING_SOURCES, name -> Names.parse(SettingSource.class, name, "setting source"))
                        .toArray(SettingSource[]::new)
                : SettingSource.values();
    }

    private void model() {
        flags.text(Flag.MODEL).ifPresent(engine::model);
        flags.text(Flag.FALLBACK_MODEL).ifPresent(engine::fallbackModel);
        flags.parsed(Flag.EFFORT, level -> Names.parse(Effort.class, level, "effort"))
                .ifPresent(engine::effort);
        flags.integer(Flag.MAX_THINKING_TOKENS, 0).map(Thinking::budget).ifPresent(engine::thinking);
        if (flags.choice(Flag.THINKING, "adaptive", "disabled").equals("disabled")) {
            engine.thinking(Thinking.DISABLED);
        }
        flags.integer(Flag.MAX_TOKENS, 1).ifPresent(engine::maxTokens);
        flags.integer(Flag.MAX_TURNS, 1).ifPresent(engine::maxTurns);
        flags.amount(Flag.MAX_BUDGET_USD).ifPresent(engine::maxBudgetUsd);
        flags.json(Flag.JSON_SCHEMA).ifPresent(engine::outputSchema);
    }

    private void prompt() {
        flags.requireNotBoth(Flag.SYSTEM_PROMPT, Flag.SYSTEM_PROMPT_FILE);
        flags.requireNotBoth(Flag.APPEND_SYSTEM_PROMPT, Flag.APPEND_SYSTEM_PROMPT_FILE);
        flags.raw(Flag.SYSTEM_PROMPT)
                .or(() -> fileText(Flag.SYSTEM_PROMPT_FILE))
                .ifPresent(engine::systemPrompt);
        flags.text(Flag.APPEND_SYSTEM_PROMPT)
                .or(() -> fileText(Flag.APPEND_SYSTEM_PROMPT_FILE))
                .ifPresent(engine::appendSystemPrompt);
        engine.gitContext(!flags.has(Flag.NO_GIT_CONTEXT)).instructions(!flags.has(Flag.NO_INSTRUCTIONS));
        if (flags.has(Flag.BARE)) {
            engine.bare();
        }
    }

    private void permissions() {
        if (flags.has(Flag.TOOLS) && !flags.list(Flag.TOOLS).contains("default")) {
            engine.builtInTools(flags.rules(Flag.TOOLS));
        }
        engine.allow(flags.rules(Flag.ALLOWED_TOOLS)).deny(flags.rules(Flag.DISALLOWED_TOOLS));
        flags.parsed(Flag.PERMISSION_MODE, PermissionMode::of).ifPresent(engine::permissionMode);
        if (flags.has(Flag.SKIP_PERMISSIONS)) {
            engine.permissionMode(PermissionMode.BYPASS_PERMISSIONS);
        }
        flags.all(Flag.ADD_DIR).stream()
                .filter(folder -> !folder.isEmpty())
                .forEach(folder -> engine.directories(invocation.folder().resolve(folder)));
        if (flags.has(Flag.SANDBOX)) {
            engine.sandbox();
        }
        engine.trust(trust(flags));
    }

    private void settings() {
        engine.settingSources(settingSources());
        flags.all(Flag.SETTINGS).stream().filter(value -> !value.isEmpty()).forEach(engine::settings);
        flags.text(Flag.MANAGED_SETTINGS).ifPresent(engine::managedSettings);
        ObjectNode more = Json.object();
        flags.integer(Flag.TASK_BUDGET, 1).ifPresent(tokens -> more.put("taskBudget", tokens));
        flags.list(Flag.BETAS).forEach(beta -> more.withArrayProperty("betas").add(beta));
        if (!more.isEmpty()) {
            engine.settings(Json.write(more));
        }
    }

    private void agents() {
        flags.json(Flag.AGENTS).map(AgentDefinitions::fromJson).ifPresent(agents -> agents.forEach(engine::agents));
        flags.text(Flag.AGENT).ifPresent(engine::mainAgent);
        if (flags.has(Flag.COORDINATOR)) {
            engine.coordinator();
        }
    }

    private void session() {
        flags.requireNotBoth(Flag.CONTINUE, Flag.RESUME);
        if (flags.has(Flag.CONTINUE)) {
            engine.continueLatest();
        }
        flags.text(Flag.RESUME).ifPresent(engine::resume);
        flags.text(Flag.SESSION_ID).ifPresent(engine::sessionId);
        flags.text(Flag.RESUME_SESSION_AT).ifPresent(engine::resumeAt);
        if (flags.has(Flag.FORK_SESSION)) {
            engine.fork();
        }
        engine.persistSession(!flags.has(Flag.NO_SESSION_PERSISTENCE));
    }

    private void output() {
        engine.partialMessages(flags.has(Flag.PARTIAL_MESSAGES))
                .replayUserMessages(flags.has(Flag.REPLAY_USER_MESSAGES));
        Optional<PrintStream> log = flags.text(Flag.DEBUG_FILE)
                .map(this::openLog)
                .or(() -> Optional.of(invocation.err()).filter(err -> flags.has(Flag.DEBUG)));
        log.ifPresent(
                stream -> engine.debugLog(line -> stream.println(Instant.now() + " " + ControlCharacters.shown(line))));
    }

    private Optional<String> fileText(Flag flag) {
        return flags.text(flag).map(name -> {
            try {
                return Texts.ofFile(Files.readAllBytes(invocation.folder().resolve(name)));
            } catch (IOException e) {
                throw new GyreException("Cannot read the file of " + flag + ". " + Texts.describe(e), e);
            }
        });
    }

    /** The log stays open until the process ends. */
    private PrintStream openLog(String name) {
        try {
            return new PrintStream(
                    new FileOutputStream(invocation.folder().resolve(name).toFile(), true), true, UTF_8);
        } catch (IOException e) {
            throw new GyreException("Cannot write the file of " + Flag.DEBUG_FILE + ". " + Texts.describe(e), e);
        }
    }
}

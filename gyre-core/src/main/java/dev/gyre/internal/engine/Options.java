package dev.gyre.internal.engine;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.compaction.ContextLayer;
import dev.gyre.event.Event;
import dev.gyre.extension.Extension;
import dev.gyre.hook.Hook;
import dev.gyre.internal.permission.PermissionOptions;
import dev.gyre.internal.settings.SettingsOptions;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Message;
import dev.gyre.model.Model;
import dev.gyre.model.Thinking;
import dev.gyre.permission.PermissionCallback;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import dev.gyre.tool.FileState;
import dev.gyre.tool.Tool;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What an engine's builder has collected. An engine works on a copy that nothing changes. */
public final class Options implements Cloneable {
    /** Which stored session an engine takes up. */
    public enum Resume {
        NONE,
        BY_ID,
        LATEST
    }

    public Path folder;
    public Map<String, String> environment;
    public Clock clock = Clock.system(ZoneId.systemDefault());
    public @Nullable Map<String, Object> hostState;

    public @Nullable String modelName;
    public @Nullable Model model;
    public Thinking thinking = Thinking.ADAPTIVE;
    public int maxTurns = Integer.MAX_VALUE;
    public @Nullable BigDecimal maxBudgetUsd;
    public @Nullable ObjectNode outputSchema;

    public @Nullable String systemPrompt;
    public @Nullable String appendSystemPrompt;
    public boolean gitContext = true;
    public boolean instructions = true;
    public List<Message> initialMessages = List.of();
    public List<FileState> initialFiles = List.of();
    public boolean mentions;
    public boolean shellEscapes;

    public List<Tool> tools = List.of();
    public @Nullable Set<String> builtInTools;
    public List<Extension.Factory> extensions = List.of();
    public List<Hook> hooks = List.of();
    public UnaryOperator<List<ContextLayer>> contextLayers = UnaryOperator.identity();
    public @Nullable Set<String> skills;
    public List<AgentDefinition> agents = List.of();
    public @Nullable String mainAgent;
    public boolean coordinator;

    public @Nullable PermissionMode permissionMode;
    public List<String> allow = List.of();
    public List<String> ask = List.of();
    public List<String> deny = List.of();
    public List<Path> directories = List.of();
    public @Nullable PermissionCallback permissionCallback;

    public Set<SettingSource> settingSources = Set.of(SettingSource.PROJECT, SettingSource.LOCAL);
    public List<String> settings = List.of();
    public List<String> managedSettings = List.of();
    /** The options that are also settings. They rank above all settings but the managed ones. */
    public ObjectNode overrides = Json.object();

    public Trust trust = Trust.REMEMBERED;

    public @Nullable String sessionId;
    public Resume resume = Resume.NONE;
    public String resumeId = "";
    public @Nullable String resumeAt;
    public boolean fork;
    public boolean takeOver;
    public boolean persist = true;
    public boolean sync = true;
    public boolean pauseAfterEachStep;

    public boolean partialMessages;
    public boolean replayUserMessages;
    public Consumer<Event.Activity> statusCallback = activity -> {};
    public @Nullable Consumer<String> debugLog;
    public @Nullable CompletionStage<?> cancelSignal;

    public Options(Path folder, Map<String, String> environment) {
        this.folder = folder;
        this.environment = environment;
    }

    public Options copy() {
        try {
            Options copy = (Options) clone();
            copy.overrides = overrides.deepCopy();
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns the same options for a new, empty conversation. */
    public Options afresh() {
        Options fresh = copy();
        fresh.sessionId = null;
        fresh.resume = Resume.NONE;
        fresh.resumeAt = null;
        fresh.fork = false;
        fresh.initialMessages = List.of();
        fresh.initialFiles = List.of();
        return fresh;
    }

    SettingsOptions settingsOptions() {
        List<String> extra = new ArrayList<>(settings);
        if (!overrides.isEmpty()) {
            extra.add(Json.write(overrides));
        }
        return new SettingsOptions(settingSources, extra, managedSettings, trust);
    }

    PermissionOptions permissionOptions() {
        return new PermissionOptions(permissionMode, allow, ask, deny, directories);
    }
}

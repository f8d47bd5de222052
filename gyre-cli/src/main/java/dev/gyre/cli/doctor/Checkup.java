package dev.gyre.cli.doctor;

import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.cli.io.Invocation;
import dev.gyre.error.GyreException;
import dev.gyre.internal.mcp.config.ConfigFiles;
import dev.gyre.internal.mcp.config.Scope;
import dev.gyre.internal.model.ModelSettings;
import dev.gyre.internal.model.Models;
import dev.gyre.internal.model.catalogue.Catalogue;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.permission.PermissionOptions;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.sandbox.Sandbox;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.settings.SettingsOptions;
import dev.gyre.internal.support.Texts;
import dev.gyre.mcp.Mcp;
import dev.gyre.mcp.McpServers;
import dev.gyre.mcp.McpStatus;
import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import dev.gyre.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Checks what a run in this folder would need. It calls no model, runs no hook and stores no session. */
public final class Checkup {
    private static final int FASTEST_JAVA = 25;

    private final Invocation invocation;
    private final Trust trust;
    private final @Nullable String modelName;
    private final Consumer<Finding> report;

    /** Findings are reported as they are made, since some take seconds. */
    public Checkup(Invocation invocation, Trust trust, @Nullable String modelName, Consumer<Finding> report) {
        this.invocation = invocation;
        this.trust = trust;
        this.modelName = modelName;
        this.report = report;
    }

    public void run(Workspace given) {
        java();
        check("settings", () -> {
            Settings settings = settings(given);
            Workspace workspace = given.with(settings.environment());
            storage(workspace.gyreHome());
            check("key", () -> model(workspace, settings));
            check("sandbox", () -> sandbox(workspace, settings));
            check("mcp", () -> servers(workspace));
        });
    }

    /** A failure ends only its own check. Gyre's errors already say what to mend. */
    private void check(String topic, Runnable check) {
        try {
            check.run();
        } catch (GyreException e) {
            report.accept(Finding.fail(topic, Texts.describe(e)));
        }
    }

    private void java() {
        String found = "Java " + Runtime.version() + " in " + System.getProperty("java.home") + ".";
        report.accept(
                Runtime.version().feature() >= FASTEST_JAVA
                        ? Finding.ok("java", found)
                        : Finding.warn(
                                "java",
                                found + " Gyre starts faster on " + FASTEST_JAVA + " or later: set JAVA_HOME to one."));
    }

    private Settings settings(Workspace workspace) {
        Settings settings = Settings.load(workspace, SettingsOptions.allFiles(trust));
        report.accept(
                settings.ignored().isEmpty()
                        ? Finding.ok("settings", "The settings are valid.")
                        : Finding.warn(
                                "settings",
                                "This project is not trusted, so these are ignored: "
                                        + String.join("; ", settings.ignored())
                                        + ". Pass --trust-project to use them."));
        return settings;
    }

    private void storage(Path home) {
        Path existing = Stream.iterate(home.toAbsolutePath(), Objects::nonNull, Path::getParent)
                .filter(Files::exists)
                .findFirst()
                .orElse(home);
        report.accept(
                Files.isDirectory(existing) && Files.isWritable(existing)
                        ? Finding.ok("storage", "Sessions are kept in " + home + ".")
                        : Finding.fail(
                                "storage",
                                existing + " is not a folder that you can write to. Mend that, or set GYRE_HOME."));
    }

    private void model(Workspace workspace, Settings settings) {
        String name = Optional.ofNullable(modelName)
                .or(() -> settings.model(workspace))
                .orElse(Models.DEFAULT_MODEL);
        JsonNode additions = settings.merged().path("models");
        try (Models models = new Models()) {
            models.open(name, workspace, new ModelSettings(additions, settings.apiKeyHelper()))
                    .requireReady();
        }
        report.accept(Finding.ok("key", "The variables that " + name + " needs are set."));
        Provider provider =
                Provider.named(new Catalogue(additions, workspace).resolve(name).provider());
        check(
                "endpoint",
                () -> report.accept(
                        provider == null
                                ? Finding.warn(
                                        "endpoint",
                                        "A cloud's endpoint is not tried, since it has no free request. `gyre -p hello` tries it.")
                                : new EndpointCheck(provider, workspace, settings).run()));
    }

    private void sandbox(Workspace workspace, Settings settings) {
        Permissions permissions = new Permissions(
                workspace,
                settings,
                new PermissionOptions(null, List.of(), List.of(), List.of(), List.of()),
                path -> false);
        try (Sandbox sandbox = Sandbox.open(
                workspace, settings, permissions, warning -> report.accept(Finding.warn("sandbox", warning)))) {
            report.accept(Finding.ok(
                    "sandbox",
                    sandbox.equals(Sandbox.NONE)
                            ? "It is off. The setting sandbox.enabled turns it on."
                            : "It is on, and works."));
        }
    }

    /** Only an engine knows which servers would run. This one needs no sandbox or model, so their faults do not stop it. */
    private void servers(Workspace workspace) {
        ConfigFiles files = new ConfigFiles(workspace);
        Stream.of(Scope.USER, Scope.PROJECT, Scope.LOCAL).forEach(files::read);
        files.problems().forEach(problem -> report.accept(Finding.fail("mcp", problem)));
        try (Gyre gyre = invocation.gyre();
                QueryEngine engine = gyre.engine(workspace.folder())
                        .bare()
                        .persistSession(false)
                        .model(Models.DEFAULT_MODEL)
                        .settingSources(SettingSource.values())
                        .trust(trust)
                        .settings("{\"disableAllHooks\":true,\"sandbox\":{\"enabled\":false}}")
                        .extension(Mcp.builder().build())
                        .open()) {
            McpServers servers = engine.extension(McpServers.class).orElseThrow();
            servers.status().forEach(server -> report.accept(judge(servers.toggle(server.name(), true))));
            if (servers.status().isEmpty()) {
                report.accept(Finding.ok("mcp", "No server is in use."));
            }
        }
    }

    private static Finding judge(McpStatus server) {
        return server.state() == McpStatus.State.CONNECTED
                ? Finding.ok(
                        "mcp",
                        server.name() + " is connected. Tools: "
                                + server.tools().size() + ".")
                : Finding.fail(
                        "mcp",
                        server.name() + ": " + server.error() + " Mend or remove its entry in the " + server.scope()
                                + " scope.");
    }
}

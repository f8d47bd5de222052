package dev.gyre.cli.acp;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.cli.flag.EngineFlags;
import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.flag.McpFlags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.mcp.Mcp;
import dev.gyre.mcp.McpServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Describes a session's engine by the command's flags and the editor's request. */
record EditorOptions(Gyre gyre, Flags flags, Invocation invocation) {
    EditorOptions {
        for (Flag flag :
                List.of(Flag.CONTINUE, Flag.RESUME, Flag.RESUME_SESSION_AT, Flag.SESSION_ID, Flag.FORK_SESSION)) {
            if (flags.has(flag)) {
                throw new Flags.UsageException("gyre acp does not take " + flag + ": the editor chooses the session.");
            }
        }
        if (flags.prompt().isPresent()) {
            throw new Flags.UsageException("gyre acp takes no prompt: the editor sends them.");
        }
    }

    EngineBuilder builder(JsonNode params) {
        Invocation there = new Invocation(
                folder(params.path("cwd")),
                invocation.environment(),
                invocation.in(),
                invocation.out(),
                invocation.err(),
                false);
        Mcp.Builder mcp = McpFlags.builder(flags, there);
        params.path("mcpServers").forEach(entry -> mcp.server(RpcException.requireText(entry, "name"), server(entry)));
        EngineBuilder builder =
                EngineFlags.builder(gyre, flags, there).extension(mcp.build()).partialMessages(true);
        params.path("additionalDirectories").forEach(path -> builder.directories(folder(path)));
        return builder;
    }

    static Path folder(JsonNode path) {
        if (!path.isString() || !path.asString().startsWith("/") || !Files.isDirectory(Path.of(path.asString()))) {
            throw RpcException.invalid("Expected the absolute path of a folder, but got '" + path + "'.");
        }
        return Path.of(path.asString());
    }

    /** The protocol has lists of names and values where {@code .mcp.json} has objects. */
    private static McpServer server(JsonNode entry) {
        ObjectNode converted = (ObjectNode) entry.deepCopy();
        converted.remove(List.of("name", "_meta"));
        for (String field : List.of("env", "headers")) {
            if (entry.has(field)) {
                ObjectNode values = converted.putObject(field);
                entry.get(field)
                        .forEach(pair -> values.put(
                                RpcException.requireText(pair, "name"), RpcException.requireText(pair, "value")));
            }
        }
        return McpServer.of(converted);
    }
}

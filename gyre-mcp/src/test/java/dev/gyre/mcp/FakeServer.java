package dev.gyre.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.QueryEngine;
import dev.gyre.internal.support.Json;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A small MCP server, written from the protocol and without the SDK. It runs in the test, or on standard streams. */
final class FakeServer {
    private static final int PAGE = 4;

    final List<JsonNode> received = new CopyOnWriteArrayList<>();
    final List<JsonNode> tools = new CopyOnWriteArrayList<>();
    final ObjectNode capabilities = json("{'tools':{'listChanged':true},'prompts':{}}");
    volatile Consumer<JsonNode> push = message -> {};
    volatile CountDownLatch handshake = new CountDownLatch(0);
    private final BlockingQueue<JsonNode> answers = new LinkedBlockingQueue<>();

    FakeServer(String... names) {
        Stream.of(names).forEach(name -> tool(name, "{'type':'object','properties':{'text':{'type':'string'}}}"));
    }

    /** Serves on the standard streams, after a line that is no message. */
    public static void main(String[] args) throws IOException {
        FakeServer server = new FakeServer("echo", "hang", "exit", "variable", "raw");
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        server.push = message -> out.print(Json.write(message).replace("<lone>", "\\ud83d") + "\r\n");
        out.println("Starting up...");
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .map(Json::parse)
                .forEach(message -> Thread.startVirtualThread(new FutureTask<>(() -> {
                    Optional.ofNullable(server.handle(message)).ifPresent(server.push);
                    return null;
                })));
    }

    static McpServer process() {
        return McpServer.stdio(Harness.java(FakeServer.class), Map.of());
    }

    static ObjectNode json(String singleQuoted) {
        return (ObjectNode) Json.parse(singleQuoted.replace('\'', '"'));
    }

    McpServer hosted() {
        return McpServer.hosted(this::handle);
    }

    FakeServer pushingTo(QueryEngine engine) {
        push = message -> Harness.servers(engine).receive("s", message);
        return this;
    }

    FakeServer tool(String name, String schema) {
        tools.add(Json.object()
                .put("name", name)
                .put("description", "Does the work of " + name + ". It is explained at length here.".repeat(8))
                .set("inputSchema", json(schema)));
        return this;
    }

    List<JsonNode> received(String method) {
        return received.stream()
                .filter(message -> message.path("method").asString("").equals(method))
                .toList();
    }

    JsonNode handle(JsonNode message) throws Exception {
        received.add(message);
        if (!message.has("method")) {
            answers.add(message.path("result"));
        }
        if (!message.has("method") || !message.has("id")) {
            return null;
        }
        JsonNode result = result(message.path("method").asString(), message.path("params"));
        return json("{'jsonrpc':'2.0'}")
                .set("id", message.path("id"))
                .set(result.has("code") ? "error" : "result", result);
    }

    private JsonNode result(String method, JsonNode params) throws Exception {
        return switch (method) {
            case "initialize" -> {
                handshake.await();
                yield json("{'protocolVersion':'2025-06-18','serverInfo':{'name':'fake','version':'1'},'instructions':'BE-BRIEF'}")
                        .set("capabilities", capabilities);
            }
            case "tools/list" -> page(Integer.parseInt(params.path("cursor").asString("0")));
            case "tools/call" ->
                call(params.path("name").asString(), params.path("arguments"), params.at("/_meta/progressToken"));
            case "prompts/list" ->
                json("{'prompts':[{'name':'review','arguments':[{'name':'file','required':true},{'name':'focus'}]}]}");
            case "prompts/get" ->
                json("{'messages':[{'role':'user','content':{'type':'text','text':'Review %s for %s'}}]}"
                        .formatted(
                                params.at("/arguments/file").asString(),
                                params.at("/arguments/focus").asString("")));
            case "resources/list" -> json("{'resources':[{'uri':'note://one','name':'First note'}]}");
            case "resources/read" -> json("{'contents':[{'uri':'note://one','text':'NOTE-TEXT'}]}");
            default -> json("{'code':-32601,'message':'No such method'}");
        };
    }

    private JsonNode page(int start) {
        ObjectNode page = Json.object()
                .set("tools", Json.array().addAll(tools.subList(start, Math.min(start + PAGE, tools.size()))));
        return start + PAGE < tools.size() ? page.put("nextCursor", String.valueOf(start + PAGE)) : page;
    }

    private JsonNode call(String tool, JsonNode input, JsonNode token) throws Exception {
        String text = input.path("text").asString("");
        switch (tool) {
            case "raw" -> {
                return json(text);
            }
            case "variable" -> {
                return text(String.valueOf(System.getenv(text)));
            }
            case "ask" -> {
                push.accept(json("{'jsonrpc':'2.0','id':7,'method':'elicitation/create'}")
                        .set("params", json(text)));
                return text(answers.take().toString());
            }
            case "hang" -> new CountDownLatch(1).await();
            case "exit" -> {
                Files.writeString(Path.of("exits"), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                System.err.println("out of cheese");
                Runtime.getRuntime().halt(3);
            }
            case "slow" -> {
                for (int step = 1; step <= 5; step++) {
                    push.accept(json("{'jsonrpc':'2.0','method':'notifications/progress'}")
                            .set(
                                    "params",
                                    Json.object()
                                            .put("progress", step)
                                            .put("total", 5)
                                            .put("message", "working")
                                            .set("progressToken", token)));
                    Thread.sleep(300);
                }
            }
            case "grow" -> {
                tool(text, "{'type':'object'}");
                push.accept(json("{'jsonrpc':'2.0','method':'notifications/tools/list_changed'}"));
            }
            default -> {}
        }
        return text(tool + ":" + text.repeat(input.path("times").asInt(1)));
    }

    static ObjectNode text(String text) {
        return Json.object()
                .set(
                        "content",
                        Json.array().add(Json.object().put("type", "text").put("text", text)));
    }
}

package dev.gyre.internal.model;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.message.ToolSpec;
import dev.gyre.model.Effort;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelOptions;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import dev.gyre.model.Thinking;
import dev.gyre.testkit.ScriptedModel;
import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import tools.jackson.databind.JsonNode;

/** Opens models against a scripted server, and builds requests to them. */
final class Caller implements AutoCloseable {
    static final ToolSpec LOOK = ToolSpec.of("Look", "Looks.", "{\"type\": \"object\"}");

    final ScriptedModel server = ScriptedModel.start();
    final Models models = new Models();
    final Map<String, String> environment = new HashMap<>(server.environment());

    String catalogue = "{}";
    Callable<String> keyHelper;
    List<String> system = List.of("Be brief.");
    List<ToolSpec> tools = List.of(LOOK);
    Thinking thinking = Thinking.ADAPTIVE;
    Effort effort;
    ModelOptions.Caching caching = ModelOptions.Caching.FIVE_MINUTES;
    Duration idleLimit = Duration.ofSeconds(20);
    ModelOptions.TaskBudget taskBudget;
    boolean fast;
    String advisor;
    boolean webSearch;

    Workspace workspace() {
        Path nowhere = Path.of("/nonexistent");
        return new Workspace(nowhere, environment, nowhere, Clock.systemUTC());
    }

    Model open(String name) {
        return models.open(name, workspace(), new ModelSettings(Json.parse(catalogue), keyHelper));
    }

    ModelRequest request(List<Message> history) {
        return new ModelRequest(
                system,
                tools,
                List.copyOf(history),
                2000,
                new ModelOptions(
                        thinking, effort, true, caching, idleLimit, List.of(), taskBudget, fast, advisor, webSearch));
    }

    Reply send(Model model, List<Message> history) throws ModelException {
        return model.send(request(history), Model.Listener.NONE);
    }

    Reply greet(String name) throws ModelException {
        return send(open(name), List.of(Message.user("Hello")));
    }

    ModelException failure(String name) {
        return catchThrowableOfType(ModelException.class, () -> greet(name));
    }

    JsonNode sent() {
        return server.lastRequest().body();
    }

    static Message assistant(Reply reply) {
        return new Message(reply.id(), Role.ASSISTANT, reply.content(), false);
    }

    static Message results(Reply reply, Block content) {
        return new Message(
                Ids.next(),
                Role.USER,
                assistant(reply).blocks(Block.ToolCall.class).stream()
                        .<Block>map(call -> new Block.ToolResult(call.id(), List.of(content), false))
                        .toList(),
                false);
    }

    @Override
    public void close() {
        models.close();
        server.close();
    }
}

package dev.gyre.internal.cloud;

import dev.gyre.internal.model.ModelSettings;
import dev.gyre.internal.model.Models;
import dev.gyre.message.Message;
import dev.gyre.message.ToolSpec;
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

/** A scripted server, a temporary home, and the variables that point every provider at that server. */
final class Host implements AutoCloseable {
    final ScriptedModel server = ScriptedModel.start();
    final Map<String, String> environment = new HashMap<>(server.environment());

    private final Models models = new Models();
    private final Path folder;

    Host(Path folder) {
        this.folder = folder;
        environment.put("HOME", folder.toString());
    }

    /** Opens a model. The name {@code vllm/…} stands for a {@code compat/} model on the imitation of vLLM. */
    Model open(String name) {
        return models.open(
                select(name), new Workspace(folder, environment, folder, Clock.systemUTC()), ModelSettings.NONE);
    }

    String select(String name) {
        if (name.startsWith("vllm/")) {
            environment.put("OPENAI_BASE_URL", server.url() + "/vllm/v1");
        }
        return name.replace("vllm/", "compat/");
    }

    static ModelRequest request(boolean stream, Message... history) {
        ToolSpec look = ToolSpec.of(
                "Look", "Looks.", "{\"type\": \"object\", \"properties\": {\"at\": {\"type\": \"string\"}}}");
        ModelOptions options = new ModelOptions(
                Thinking.ADAPTIVE,
                null,
                stream,
                ModelOptions.Caching.FIVE_MINUTES,
                Duration.ofSeconds(20),
                List.of(),
                null,
                false,
                null,
                false);
        return new ModelRequest(List.of("Be brief."), List.of(look), List.of(history), 2000, options);
    }

    static Reply greet(Model model) throws ModelException {
        return model.send(request(true, Message.user("Hello")), Model.Listener.NONE);
    }

    @Override
    public void close() {
        models.close();
        server.close();
    }
}

package dev.gyre.bench;

import dev.gyre.Gyre;
import dev.gyre.internal.support.Json;
import dev.gyre.tool.Tool;
import dev.langchain4j.agent.tool.P;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.service.AiServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.springframework.ai.anthropic.AnthropicChatOptions;
import org.springframework.ai.chat.client.ChatClient;
import tools.jackson.databind.node.ObjectNode;

/**
 * The JVM that {@link Fleet} measures: one library, one file tool, and a virtual thread for each conversation. Gyre has
 * its defaults, so it streams and journals to disk. The peers do neither, which is their cheapest way.
 */
public final class Conversations {
    private static final String PROMPT = "Do the task.";
    private static final String DESCRIPTION = "Reads a file";
    private static final int WARM_UP_ROUNDS = 6;
    private static final int OPENINGS = 1000;

    private Conversations() {}

    /** What LangChain4j implements. */
    public interface Assistant {
        String chat(String prompt);
    }

    /** The file tool, as each library takes it. */
    public static final class FileTool {
        @dev.langchain4j.agent.tool.Tool(DESCRIPTION)
        @org.springframework.ai.tool.annotation.Tool(description = DESCRIPTION)
        public String readFile(@P("The file") String path) throws IOException {
            return Files.readString(Path.of(path));
        }
    }

    record ReadFile(String path) {}

    /** Arguments: the library, the model's address, the project and the number of conversations. Prints its times as JSON. */
    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[3]);
        Function<String, Callable<String>> library = switch (args[0]) {
            case Figures.GYRE -> url -> gyre(url, Path.of(args[2]));
            case "langchain4j" -> Conversations::langChain4j;
            case "spring-ai" -> Conversations::springAi;
            default -> throw new IllegalArgumentException("No library is named " + args[0]);
        };
        Callable<String> conversation = library.apply(args[1]);
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            runAll(conversation, count);
        }
        long start = System.nanoTime();
        Duration cpu = cpu();
        runAll(conversation, count);
        ObjectNode report = Json.object()
                .put("wall", (System.nanoTime() - start) / 1e6)
                .put("cpu", cpu().minus(cpu).toMillis());
        System.out.println(report.put("open", medianOpening(library)));
        System.exit(0);
    }

    private static Callable<String> gyre(String url, Path project) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(Map.of("ANTHROPIC_API_KEY", "test-key", "ANTHROPIC_BASE_URL", url));
        Gyre gyre = Gyre.builder().environment(environment).build();
        Tool readFile = Tool.of("readFile", DESCRIPTION, ReadFile.class, input -> new FileTool().readFile(input.path()))
                .readOnly();
        return () -> gyre.engine(project)
                .model(Agent.MODEL)
                .tools(readFile)
                .ask(PROMPT)
                .text();
    }

    private static Callable<String> langChain4j(String url) {
        AnthropicChatModel model = AnthropicChatModel.builder()
                .baseUrl(url + "/v1/")
                .apiKey("test-key")
                .modelName(Agent.MODEL)
                .timeout(Duration.ofMinutes(5))
                .build();
        return () -> AiServices.builder(Assistant.class)
                .chatModel(model)
                .tools(new FileTool())
                .build()
                .chat(PROMPT);
    }

    private static Callable<String> springAi(String url) {
        AnthropicChatOptions options = AnthropicChatOptions.builder()
                .baseUrl(url)
                .apiKey("test-key")
                .model(Agent.MODEL)
                .maxTokens(1024)
                .timeout(Duration.ofMinutes(5))
                .build();
        ChatClient client = ChatClient.create(org.springframework.ai.anthropic.AnthropicChatModel.builder()
                .options(options)
                .build());
        return () -> String.valueOf(
                client.prompt(PROMPT).tools(new FileTool()).call().content());
    }

    private static void runAll(Callable<String> conversation, int count)
            throws InterruptedException, ExecutionException {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<String> answer : threads.invokeAll(Collections.nCopies(count, conversation))) {
                if (!answer.get().equals("done")) {
                    throw new IllegalStateException("A conversation ended with '" + answer.get() + "'");
                }
            }
        }
    }

    private static double medianOpening(Function<String, Callable<String>> library) throws Exception {
        try (QuickModel model = new QuickModel(null, body -> Says.text("done"))) {
            Callable<String> conversation = library.apply(model.url());
            List<Double> times = new ArrayList<>();
            for (int i = 0; i < OPENINGS; i++) {
                long start = System.nanoTime();
                conversation.call();
                times.add((model.exchanges().getLast().arrived() - start) / 1e6);
            }
            return Figures.median(times);
        }
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}

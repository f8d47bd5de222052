package dev.gyre.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.model.ModelException;
import dev.gyre.model.StreamEvent;
import dev.gyre.tool.Tool;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Gyre against a real llama-server with a window of 4,096 tokens. {@code scripts/check-llama-server} runs this. */
@EnabledIfSystemProperty(named = "gyre.llama", matches = "http://127\\.0\\.0\\.1:\\d+")
@ParameterizedClass
@ValueSource(strings = {"compat/local", "anthropic/local"})
class LlamaServerTest {

    private final String model;

    @TempDir
    Path folder;

    private Gyre gyre;

    enum Side {
        LEFT,
        RIGHT
    }

    record Turning(Side side) {}

    LlamaServerTest(String model) {
        this.model = model;
    }

    @BeforeEach
    void start() {
        String url = System.getProperty("gyre.llama");
        gyre = Gyre.builder()
                .environment(Map.of(
                        "HOME",
                        folder.toString(),
                        "OPENAI_BASE_URL",
                        url + "/v1",
                        "ANTHROPIC_BASE_URL",
                        url,
                        "ANTHROPIC_API_KEY",
                        "unused"))
                .build();
    }

    @AfterEach
    void stop() {
        gyre.close();
    }

    @Test
    void streamsAReplyWithinTheRealWindow() {
        try (QueryEngine engine = engine("{\"seed\": 1}").partialMessages(true).open()) {
            StringBuilder streamed = new StringBuilder();
            Result result =
                    askUntil(engine, streamed::append, ended -> !ended.text().isBlank());

            assertThat(engine.model().window()).isEqualTo(4096);
            assertThat(result.errors()).isEmpty();
            assertThat(streamed).endsWith(result.text());
            assertThat(result.usage().output()).isPositive();
            assertThat(result.bill().usd()).isEmpty();
        }
    }

    @Test
    void runsAForcedCallAndSendsItsResultBack() {
        List<Side> turns = new CopyOnWriteArrayList<>();
        Tool tool = Tool.of("turn", "Turns to one side.", Turning.class, turning -> {
            turns.add(turning.side());
            return "turned";
        });
        String forced = model.startsWith("compat/") ? "\"required\"" : "{\"type\": \"any\"}";

        Result result = engine("{\"seed\": 1, \"tool_choice\": " + forced + "}")
                .tools(tool)
                .allow("turn")
                .maxTurns(2)
                .ask("Turn.");

        assertThat(result.subtype()).as("%s", result).isEqualTo(Result.Subtype.ERROR_MAX_TURNS);
        assertThat(result.steps()).isEqualTo(2);
        assertThat(turns).isNotEmpty();
    }

    @Test
    void anInterruptEndsTheReplyAndTheConversationGoesOn() {
        try (QueryEngine engine = engine("{\"seed\": 1}").partialMessages(true).open()) {
            askUntil(engine, text -> engine.interrupt(), Result::wasInterrupted);
            assertThat(engine.submitMessage("Go on.").result().errors()).isEmpty();
        }
    }

    @Test
    void readsTheSizesOfAnOverflow() {
        try (Caller caller = new Caller()) {
            String url = System.getProperty("gyre.llama");
            caller.environment.putAll(Map.of("OPENAI_BASE_URL", url + "/v1", "ANTHROPIC_BASE_URL", url));
            caller.system = List.of("Far too much. ".repeat(3000));

            ModelException failure = caller.failure(model);

            assertThat(failure.kind()).isEqualTo(ModelException.Kind.PROMPT_TOO_LONG);
            assertThat(failure.overflow().window()).isEqualTo(4096);
            assertThat(failure.overflow().prompt()).isGreaterThan(4096);
        }
    }

    private EngineBuilder engine(String requestFields) {
        return gyre.engine(folder)
                .bare()
                .builtInTools()
                .systemPrompt("Be brief.")
                .model(model)
                .settings("{\"models\": {\"" + model + "\": {\"request\": " + requestFields + "}}}");
    }

    /** A model with random weights often says nothing, and the Messages endpoint takes no seed. */
    private static Result askUntil(QueryEngine engine, Consumer<String> onText, Predicate<Result> wanted) {
        for (int tries = 0; tries < 50; tries++) {
            Turn turn = engine.submitMessage("Speak.");
            for (Event event : turn) {
                if (event instanceof Event.Partial(StreamEvent piece) && piece.kind() == StreamEvent.Kind.TEXT) {
                    onText.accept(piece.text());
                }
            }
            if (wanted.test(turn.result())) {
                return turn.result();
            }
            assertThat(turn.result().errors()).isEmpty();
        }
        throw new AssertionError("No turn ended as wanted");
    }
}

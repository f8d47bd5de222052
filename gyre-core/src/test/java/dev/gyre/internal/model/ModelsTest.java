package dev.gyre.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.cost.Bill;
import dev.gyre.error.GyreException;
import dev.gyre.message.Message;
import dev.gyre.model.Effort;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelsTest {
    @AutoClose
    final Caller caller = new Caller();

    @ParameterizedTest
    @CsvSource({
        "default, claude-opus-5-6",
        "Sonnet, claude-sonnet-5-6",
        "opus[1m], claude-opus-5-6",
        "fable, claude-fable-5-2",
        "anthropic/claude-opus-5, claude-opus-5",
        "OpenAI/gpt-6-luna, openai/gpt-6-luna"
    })
    void resolvesNamesAndAliases(String given, String name) {
        assertThat(caller.open(given).info().name()).isEqualTo(name);
        assertThat(caller.open(given).info().prices()).isNotNull();
    }

    @Test
    void callsAnUnknownClaudeModelAtAnUnknownCost() throws ModelException {
        assertThat(new Bill(caller.greet("claude-opus-5-9").charges()).usd()).isEmpty();
    }

    @Test
    void usersAddModelsAliasesAndFieldsOfTheRequest() throws ModelException {
        caller.catalogue = """
                {"mine": "compat/a/b", "claude-opus-5-6": {"window": 50000},
                 "compat/a/b": {"window": 9000, "prices": {"input": 0.1, "output": 0.3}, "request": {"top_k": 20}}}""";
        caller.server.reply(Answer.text("ok").usage(1_000_000, 1_000_000));

        assertThat(caller.greet("mine").charges().getFirst().usd()).isEqualByComparingTo("0.4");
        assertThat(List.of(
                        caller.sent().path("model").asString(),
                        caller.sent().path("top_k").asString()))
                .containsExactly("a/b", "20");
        assertThat(caller.open("opus").info().window()).isEqualTo(50_000);
        assertThat(caller.open("opus").info().prices()).isNotNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nowhere/x | {} | Unknown provider 'nowhere'
            ollama/ | {} | has no name
            bedrock/opus | {} | gyre-cloud
            a | {"a": "b", "b": "a"} | circle
            a | {"a": {"windw": 1}} | models.a has an unknown field 'windw'
            a | {"a": {"window": "big"}} | models.a.window must be
            a | {"a": {"prices": {"input": 1}}} | models.a.prices.output must be
            a | {"a": {"images": "no"}} | models.a.images must be true or false
            a | {"a": {"request": "top_k=20"}} | models.a.request must be an object
            a | {"a": {"thinking": ["adaptiv"]}} | models.a.thinking must be
            a | [] | must be an object
            """)
    void namesWhatIsWrong(String name, String catalogue, String complaint) {
        caller.catalogue = catalogue;

        assertThatThrownBy(() -> caller.open(name))
                .isInstanceOf(GyreException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void saysHowToSetWhatIsMissing() {
        caller.environment.clear();

        assertThatThrownBy(caller.open("opus")::requireReady)
                .hasMessageContainingAll("export ANTHROPIC_API_KEY", "gyre demo");
        assertThatThrownBy(caller.open("compat/x")::requireReady).hasMessageContaining("OPENAI_BASE_URL");
    }

    @Test
    void sendsAKeyAndHeadersOnlyToTheirOwnProvider() throws ModelException {
        caller.environment.keySet().removeIf(name -> name.endsWith("_API_KEY"));
        caller.environment.putAll(Map.of(
                "ANTHROPIC_API_KEY",
                "SECRET",
                "ANTHROPIC_CUSTOM_HEADERS",
                "X-Team: SECRET: a\r\n\r\nx-b:c",
                "DEEPSEEK_API_KEY",
                "deep"));
        caller.keyHelper = () -> "SECRET";

        caller.greet("opus");
        assertThat(caller.server.lastRequest().headers())
                .containsEntry("x-team", "SECRET: a")
                .containsEntry("x-b", "c");
        caller.greet("deepseek/deepseek-flash");
        assertThat(caller.server.lastRequest().headers().toString())
                .contains("Bearer deep")
                .doesNotContain("SECRET");
        caller.greet("ollama/x");
        assertThat(caller.server.lastRequest().headers().toString()).doesNotContain("SECRET", "authorization");
    }

    @Test
    void refusesAKeyThatWouldBreakItsHeaderWithoutShowingIt() {
        caller.environment.put("ANTHROPIC_API_KEY", "SECRET\nx-other: 1");

        assertThat(caller.failure("opus"))
                .hasMessageContaining("ANTHROPIC_API_KEY")
                .hasMessageNotContaining("SECRET");
    }

    @ParameterizedTest
    @CsvSource({
        "compat/any, /v1",
        "compat/scripted, /vllm/v1",
        "ollama/qwen3, /v1",
        "openrouter/scripted, /v1",
        "behind-llama-server, /v1"
    })
    void asksAServerForItsRealWindow(String name, String compatPath) {
        caller.environment.put("OPENAI_BASE_URL", caller.server.url() + compatPath);
        caller.server.window(8192);

        ModelInfo info = caller.open(name).info();

        assertThat(List.of(info.window(), info.maxOutput())).containsExactly(8192, 2048);
    }

    @Test
    void neverLetsOllamaDropHistory() throws ModelException {
        caller.server.window(2000);
        Model model = caller.open("ollama/qwen3");

        assertThatThrownBy(() -> caller.send(model, List.of(Message.user("1234 ".repeat(500)))))
                .hasMessageContaining("OLLAMA_CONTEXT_LENGTH");
        assertThat(caller.server.requestCount()).isZero();

        caller.send(model, List.of(Message.user("word ".repeat(800))));
        assertThat(caller.sent().path("max_tokens").asInt()).isBetween(256, 1000);
    }

    @Test
    void reportsAModelThatOllamaLacksRatherThanASmallWindow() throws IOException {
        try (RawServer ollama =
                new RawServer(RawServer.answering(404, "application/json", "{\"error\": \"model 'x' not found\"}"))) {
            caller.environment.remove("OLLAMA_BASE_URL");
            caller.environment.put("OLLAMA_HOST", "127.0.0.1:" + ollama.port());
            caller.system = List.of("word ".repeat(8000));

            assertThat(caller.failure("ollama/x")).hasMessageContaining("model 'x' not found");
        }
    }

    @Test
    void noticesWhenOllamaHasDroppedHistoryAllTheSame() {
        caller.catalogue = "{\"ollama/qwen3\": {\"window\": 4000}}";
        caller.server.window(2000);

        assertThatThrownBy(() -> caller.send(caller.open("ollama/qwen3"), List.of(Message.user("word ".repeat(2400)))))
                .hasMessageContaining("does not fit");
    }

    @Test
    void takesTheCostThatOpenRouterReports() throws ModelException {
        caller.server.reply(Answer.text("ok").usage("{\"cost\": 0.00123}"));

        assertThat(caller.greet("openrouter/vendor/model").charges().getFirst().usd())
                .isEqualByComparingTo("0.00123");
    }

    @ParameterizedTest
    @CsvSource({
        "openai/gpt-6.2-sol, /reasoning/effort, xhigh",
        "gemini/gemini-3.8-flash, /reasoning_effort, high",
        "openrouter/a/b, /reasoning/effort, xhigh",
        "compat/x, /reasoning_effort, ''"
    })
    void asksForTheNearestEffort(String name, String field, String effort) throws ModelException {
        caller.effort = Effort.XHIGH;
        caller.greet(name);

        assertThat(caller.sent().at(field).asString("")).isEqualTo(effort);
    }
}

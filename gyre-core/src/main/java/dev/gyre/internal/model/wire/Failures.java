package dev.gyre.internal.model.wire;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.model.http.Response;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelException.Kind;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Sorts the errors of every provider into the kinds that the engine acts on. Vendors reword, so short phrases are matched. */
public final class Failures {
    private static final int MAX_MESSAGE_LENGTH = 2000;

    private static final Pattern BILLING = phrases(
            "insufficient_quota",
            "billing_error",
            "spend_limit_reached",
            "credit balance",
            "specified API usage limits");
    private static final Pattern TOO_LONG = phrases(
            "(prompt|input) is too long",
            "context_length_exceeded",
            "exceed_context_size",
            "request_too_large",
            "exceeds? (the )?(available )?context (window|size|limit)",
            "maximum context length",
            "longer than the context length",
            "input token count .* exceeds");
    private static final Pattern REASONING = phrases(
            "invalid `?signature",
            "thinking`? blocks?",
            "thought.signature",
            "encrypted.content",
            "must be passed back",
            "of type 'reasoning'",
            "expected `thinking`");
    private static final Pattern MEDIA =
            phrases("\\b(images?|pdf)\\b", "\\bimage_", "invalid_image", "\\.document\\.", "invalid_file");

    /** The wordings that give sizes. vLLM's figure for the prompt is only what is left of the window, so it is not read. */
    private static final List<Pattern> SIZES = Stream.of(
                    "(?<prompt>\\d{1,12}) tokens > (?<window>\\d{1,12})",
                    "(?<prompt>\\d{1,12}) \\+ \\d+ > (?<window>\\d{1,12})",
                    "\\((?<prompt>\\d{1,12})(?: tokens)?\\) exceeds [a-z ]+\\((?<window>\\d{1,12})",
                    "length is (?<window>\\d{1,12}) tokens(?:.*?(?<prompt>\\b\\d{1,12}) (?:in the messages|of text input))?")
            .map(Pattern::compile)
            .toList();

    private Failures() {}

    private static Pattern phrases(String... phrases) {
        return Pattern.compile(String.join("|", phrases), Pattern.CASE_INSENSITIVE);
    }

    /** Classifies a response whose status is not a success. Its body need not be JSON. */
    static ModelException ofResponse(Response response, String body) {
        JsonNode json;
        try {
            json = Json.parse(body);
        } catch (JacksonException e) {
            json = Json.object()
                    .put(
                            "message",
                            Texts.brief(body.replaceAll("<[^<>]*>|\\s+", " ").replaceAll(" +", " "), 200));
        }
        ModelException failure = classify(response.status(), "API error " + response.status(), errorIn(json))
                .withStatus(response.status())
                .withRetryAfter(retryAfter(response));
        String verdict = response.header("x-should-retry");
        return verdict.equals("true") || verdict.equals("false")
                ? failure.withRetryable(verdict.equals("true"))
                : failure;
    }

    /** Classifies an error that arrived after a successful status. */
    public static ModelException ofEvent(JsonNode event) {
        JsonNode error = errorIn(event);
        int status = error.path("code").isInt()
                ? error.path("code").intValue()
                : statusFor(error.path("type").asString("") + " "
                        + error.path("code").asString(""));
        return classify(status, "API error", error);
    }

    /** Returns the failure of a stream that ended before its reply did. */
    public static ModelException cutShort() {
        return new ModelException(Kind.CONNECTION, "The stream ended before the reply was complete.");
    }

    private static JsonNode errorIn(JsonNode body) {
        JsonNode first = body.isArray() ? body.path(0) : body;
        return first.hasNonNull("error") ? first.path("error") : first;
    }

    private static int statusFor(String type) {
        return Stream.of(
                        Map.entry("overloaded", 529),
                        Map.entry("rate_limit", 429),
                        Map.entry("invalid", 400),
                        Map.entry("authentication", 401),
                        Map.entry("permission", 403),
                        Map.entry("not_found", 404))
                .filter(entry -> type.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(500);
    }

    private static ModelException classify(int status, String heading, JsonNode error) {
        String said = error.isString()
                ? error.stringValue()
                : error.path("message").asString(error.path("Message").asString(error.toString()));
        String message = Texts.head((said + " " + error.at("/metadata/raw").asString("")).strip(), MAX_MESSAGE_LENGTH)
                .replaceAll("\\p{Cc}+", " ");
        String evidence = String.join(
                " ",
                message,
                error.path("type").asString(""),
                error.path("code").asString(""),
                error.at("/details/error_code").asString(""));
        Kind kind = kindOf(status, evidence);
        ModelException failure = new ModelException(kind, message.isEmpty() ? heading : heading + ": " + message);
        return kind == Kind.PROMPT_TOO_LONG ? failure.withOverflow(overflow(error, message)) : failure;
    }

    private static Kind kindOf(int status, String evidence) {
        if (status == 402 || BILLING.matcher(evidence).find()) {
            return Kind.BILLING_ERROR;
        }
        if (status == 413 || (status != 429 && TOO_LONG.matcher(evidence).find())) {
            return Kind.PROMPT_TOO_LONG;
        }
        return switch (status) {
            case 401, 403, 407 -> Kind.AUTHENTICATION_FAILED;
            case 404 -> evidence.contains("image input") ? Kind.MEDIA_REJECTED : Kind.MODEL_NOT_FOUND;
            case 429 -> Kind.RATE_LIMIT;
            case 503, 529 -> Kind.OVERLOADED;
            case 408, 409 -> Kind.SERVER_ERROR;
            default -> {
                if (status >= 500) {
                    // llama.cpp refuses images with a 500.
                    yield evidence.contains("image input") ? Kind.MEDIA_REJECTED : Kind.SERVER_ERROR;
                }
                if (REASONING.matcher(evidence).find()) {
                    yield Kind.REASONING_REJECTED;
                }
                yield MEDIA.matcher(evidence).find() ? Kind.MEDIA_REJECTED : Kind.INVALID_REQUEST;
            }
        };
    }

    private static ModelException.Overflow overflow(JsonNode error, String message) {
        for (Pattern wording : SIZES) {
            Matcher sizes = wording.matcher(message);
            if (sizes.find()) {
                return new ModelException.Overflow(
                        Long.parseLong(requireNonNullElse(sizes.group("prompt"), "0")),
                        Long.parseLong(sizes.group("window")));
            }
        }
        return new ModelException.Overflow(
                error.path("n_prompt_tokens").asLong(0), error.path("n_ctx").asLong(0));
    }

    private static @Nullable Duration retryAfter(Response response) {
        String number = "\\d{1,9}(\\.\\d+)?";
        String millis = response.header("retry-after-ms");
        String after = response.header("retry-after");
        if (millis.matches(number)) {
            return Duration.ofMillis(Math.round(Double.parseDouble(millis)));
        }
        if (after.matches(number)) {
            return Duration.ofMillis(Math.round(Double.parseDouble(after) * 1000));
        }
        try {
            // A date is measured against the server's own clock, as ours may differ.
            Duration wait = Duration.between(date(response.header("date")), date(after));
            return wait.isNegative() ? Duration.ZERO : wait;
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    private static ZonedDateTime date(String header) {
        return ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME);
    }
}

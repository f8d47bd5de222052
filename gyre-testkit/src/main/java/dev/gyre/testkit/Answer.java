package dev.gyre.testkit;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What the model does with one request: a reply or an error. Immutable; each modifier returns a new answer. */
public final class Answer {
    private static final int DEFAULT_PIECE_SIZE = 40;

    /** An HTTP error. The code, if not empty, is the API's machine-readable detail. */
    record Failure(int status, String type, String message, String code) {}

    /** The ways in which a stream can go wrong after status 200. */
    enum Mishap {
        NONE,
        CUT,
        END,
        OVERLOAD,
        STALL
    }

    private final List<Part> parts;
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final ObjectNode usage = Wire.object();
    private final ObjectNode stopDetails = Wire.object();
    private final List<Integer> interimOutput = new ArrayList<>();
    private @Nullable Failure failure;
    private @Nullable String stopReason;
    private int pieceSize = DEFAULT_PIECE_SIZE;
    private Mishap mishap = Mishap.NONE;
    private int eventsBeforeMishap = Integer.MAX_VALUE;

    private Answer(List<Part> parts) {
        this.parts = parts;
    }

    public static Answer of(Part... parts) {
        return new Answer(List.of(parts));
    }

    public static Answer text(String text) {
        return of(Part.text(text));
    }

    /** Returns a reply with one call, such as {@code call("Read", "file_path", file)}. */
    public static Answer call(String tool, Object... namesAndValues) {
        return of(Part.call(tool, namesAndValues));
    }

    /** Returns the reply that gives a typed answer, for a turn that is read with {@code as} or has an output schema. */
    public static Answer typed(Record value) {
        return of(Part.rawCall("StructuredOutput", Wire.MAPPER.writeValueAsString(value)));
    }

    /** Returns an HTTP error, such as {@code error(529, "overloaded_error", "Overloaded")}. */
    public static Answer error(int status, String type, String message) {
        return error(status, type, message, "");
    }

    /** Returns an HTTP error with a code, such as {@code enforced_spend_limit_reached}. */
    public static Answer error(int status, String type, String message, String code) {
        return of().with(copy -> copy.failure = new Failure(status, type, message, code));
    }

    /** Returns the id of the first call, for {@link Request#resultOf}. */
    public String callId() {
        return calls().findFirst()
                .orElseThrow(() -> new IllegalStateException("This answer calls no tool"))
                .id();
    }

    public Answer header(String name, String value) {
        return with(copy -> copy.headers.put(name, value));
    }

    /** Sets the stop reason, in the Anthropic API's words. The default is {@code tool_use} or {@code end_turn}. */
    public Answer stop(String reason) {
        return with(copy -> copy.stopReason = reason);
    }

    /** Stops with a refusal and its details. */
    public Answer refusal(String category, String explanation) {
        return stop("refusal")
                .with(copy -> copy.stopDetails
                        .put("type", "refusal")
                        .put("category", category)
                        .put("explanation", explanation));
    }

    /** Reports these counts, and no cache use, in place of the simulated ones. */
    public Answer usage(int input, int output) {
        return cacheUsage(0, 0, 0)
                .with(copy -> copy.usage.put("input_tokens", input).put("output_tokens", output));
    }

    /** Reports this cache use. Call it after {@link #usage(int, int)}. */
    public Answer cacheUsage(int read, int writtenForFiveMinutes, int writtenForAnHour) {
        return with(copy -> copy.usage.setAll(cacheCounts(read, writtenForFiveMinutes, writtenForAnHour)));
    }

    /** Adds or replaces fields of the usage, such as {@code iterations}, given as a JSON object. */
    public Answer usage(String json) {
        return with(copy -> copy.usage.setAll((ObjectNode) Wire.MAPPER.readTree(json)));
    }

    /** Reports these cumulative output counts before the final one. */
    public Answer interimOutput(int... counts) {
        return with(copy -> Arrays.stream(counts).forEach(copy.interimOutput::add));
    }

    /** Streams text and input in pieces of this many characters, in place of 40. */
    public Answer pieces(int size) {
        if (size < 1) {
            throw new IllegalArgumentException("A piece needs at least one character, not " + size);
        }
        return with(copy -> copy.pieceSize = size);
    }

    /** Drops the connection after this many events. */
    public Answer cutAfter(int events) {
        return failingAfter(events, Mishap.CUT);
    }

    /** Ends the HTTP response properly after this many events, though the reply is not complete. */
    public Answer endAfter(int events) {
        return failingAfter(events, Mishap.END);
    }

    /** Sends an overload error in the stream after this many events. */
    public Answer overloadAfter(int events) {
        return failingAfter(events, Mishap.OVERLOAD);
    }

    /** Falls silent after this many events, and keeps the connection open until the server closes. */
    public Answer stallAfter(int events) {
        return failingAfter(events, Mishap.STALL);
    }

    static ObjectNode cacheCounts(int read, int fiveMinutes, int hour) {
        return Wire.object("cache_read_input_tokens", read, "cache_creation_input_tokens", fiveMinutes + hour)
                .set(
                        "cache_creation",
                        Wire.object("ephemeral_5m_input_tokens", fiveMinutes, "ephemeral_1h_input_tokens", hour));
    }

    List<Part> parts() {
        return parts;
    }

    Stream<Part.Call> calls() {
        return parts.stream().filter(Part.Call.class::isInstance).map(Part.Call.class::cast);
    }

    Map<String, String> headers() {
        return headers;
    }

    /** Returns the counts that the script set, under the Anthropic API's names. */
    ObjectNode scriptedUsage() {
        return usage;
    }

    int outputTokens() {
        return usage.has("output_tokens")
                ? usage.path("output_tokens").asInt()
                : 1 + parts.stream().mapToInt(Answer::tokensOf).sum();
    }

    List<Integer> interimOutputCounts() {
        return interimOutput;
    }

    @Nullable
    Failure failure() {
        return failure;
    }

    String stopReason() {
        return requireNonNullElse(stopReason, calls().findAny().isPresent() ? "tool_use" : "end_turn");
    }

    ObjectNode stopDetails() {
        return stopDetails;
    }

    int pieceSize() {
        return pieceSize;
    }

    Mishap mishap() {
        return mishap;
    }

    int eventsBeforeMishap() {
        return eventsBeforeMishap;
    }

    private static int tokensOf(Part part) {
        return switch (part) {
            case Part.Text text -> Wire.tokens(text.text());
            case Part.Thinking thinking -> Wire.tokens(thinking.text());
            case Part.Call call -> Wire.tokens(call.tool() + call.input());
            default -> 0;
        };
    }

    private Answer failingAfter(int events, Mishap kind) {
        return with(copy -> {
            copy.mishap = kind;
            copy.eventsBeforeMishap = events;
        });
    }

    private Answer with(Consumer<Answer> change) {
        Answer copy = new Answer(parts);
        copy.headers.putAll(headers);
        copy.usage.setAll(usage);
        copy.stopDetails.setAll(stopDetails);
        copy.interimOutput.addAll(interimOutput);
        copy.failure = failure;
        copy.stopReason = stopReason;
        copy.pieceSize = pieceSize;
        copy.mishap = mishap;
        copy.eventsBeforeMishap = eventsBeforeMishap;
        change.accept(copy);
        return copy;
    }
}

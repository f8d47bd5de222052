package dev.gyre.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The Bedrock runtime, whose events come in binary frames. Any signature is accepted. */
final class BedrockDialect extends CloudDialect {
    private static final String EXCEPTION = "exception";
    private static final int FRAME_OVERHEAD = 16;
    private static final int STRING_HEADER = 7;

    BedrockDialect() {
        super("/bedrock/model/(.+)/invoke(?:-with-response-stream)?", "bedrock-2023-05-31");
    }

    @Override
    public Map<String, String> environment(String url) {
        return Map.ofEntries(
                Map.entry("ANTHROPIC_BEDROCK_BASE_URL", url + "/bedrock"),
                Map.entry("AWS_BEARER_TOKEN_BEDROCK", ScriptedModel.API_KEY),
                Map.entry("AWS_EC2_METADATA_DISABLED", "true"));
    }

    @Override
    void adapt(Incoming request, ObjectNode body, Map<String, String> headers) {
        for (String field : List.of("stream", "cache_control")) {
            BrokenRule.require(!body.has(field), field, "Extra inputs are not permitted");
        }
        headers.remove("anthropic-beta");
        if (body.has("anthropic_beta")) {
            headers.put(
                    "anthropic-beta",
                    body.path("anthropic_beta")
                            .valueStream()
                            .map(JsonNode::asString)
                            .collect(joining(",")));
        }
        body.put("stream", streams(request)).remove("anthropic_beta");
    }

    @Override
    public boolean streams(Incoming request) {
        return request.path().endsWith("-stream");
    }

    @Override
    public String streamType() {
        return "application/vnd.amazon.eventstream";
    }

    @Override
    public JsonNode errorBody(Answer.Failure failure) {
        return Wire.object("message", failure.message());
    }

    @Override
    public Answer overflow(int tokens, int window) {
        return Answer.error(400, "ValidationException", "Input is too long for requested model.");
    }

    @Override
    public Frame.Event overload() {
        return new Frame.Event(EXCEPTION, Wire.json(Wire.object("message", "Overloaded")));
    }

    @Override
    public byte[] encode(Frame.Event event) {
        if (event.name().equals(EXCEPTION)) {
            return frame(
                    event.data(), Map.of(":message-type", EXCEPTION, ":exception-type", "serviceUnavailableException"));
        }
        String payload = Wire.json(Wire.object(
                "bytes", Base64.getEncoder().encodeToString(event.data().getBytes(UTF_8))));
        return frame(payload, Map.of(":message-type", "event", ":event-type", "chunk"));
    }

    private static byte[] frame(String json, Map<String, String> headers) {
        ByteBuffer head = ByteBuffer.allocate(256);
        headers.forEach((name, value) -> head.put((byte) name.length())
                .put(name.getBytes(UTF_8))
                .put((byte) STRING_HEADER)
                .putShort((short) value.length())
                .put(value.getBytes(UTF_8)));
        byte[] payload = json.getBytes(UTF_8);
        ByteBuffer frame = ByteBuffer.allocate(FRAME_OVERHEAD + head.position() + payload.length);
        frame.putInt(frame.capacity()).putInt(head.position());
        frame.putInt(checksum(frame)).put(head.flip()).put(payload);
        return frame.putInt(checksum(frame)).array();
    }

    private static int checksum(ByteBuffer soFar) {
        CRC32 sum = new CRC32();
        sum.update(soFar.duplicate().flip());
        return (int) sum.getValue();
    }
}

package dev.gyre.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A bare client of the Messages API. JSON is written with single quotes, to keep the tests readable. */
final class Client implements AutoCloseable {
    static final String HELLO = "{'role':'user','content':'hello'}";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ScriptedModel model;

    Client(ScriptedModel model) {
        this.model = model;
    }

    /** Returns a valid request, changed by the given fields. */
    static String body(String fields) {
        ObjectNode body = parse("{'model':'claude-opus-5-6','max_tokens':4096,'messages':[" + HELLO + "]}");
        return Wire.json(body.setAll(parse("{" + fields + "}")));
    }

    static ObjectNode parse(String json) {
        return (ObjectNode) Wire.MAPPER.readTree(json.replace('\'', '"'));
    }

    HttpResponse<String> send(String fields, String... headers) throws IOException, InterruptedException {
        return http.send(request("/v1/messages", body(fields), headers), HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> post(String path, String body) throws IOException, InterruptedException {
        return http.send(request(path, body), HttpResponse.BodyHandlers.ofString());
    }

    Stream<String> lines() throws IOException, InterruptedException {
        return http.send(request("/v1/messages", body("'stream':true")), HttpResponse.BodyHandlers.ofLines())
                .body();
    }

    JsonNode reply(String fields) throws IOException, InterruptedException {
        HttpResponse<String> response = send(fields);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Wire.MAPPER.readTree(response.body());
    }

    private HttpRequest request(String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(model.url() + path))
                .header("x-api-key", ScriptedModel.API_KEY)
                .header("anthropic-version", "2026-10-21")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return request.build();
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}

package dev.gyre.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.cli.Main;
import dev.gyre.internal.support.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import tools.jackson.databind.JsonNode;

/** Plays the other side of a line-based protocol against the command, which runs in this JVM. */
public final class Host implements AutoCloseable {
    private final OutputStream input;
    private final BufferedReader output;
    private final FutureTask<Integer> status;

    public Host(Cli cli, String... args) throws IOException {
        Pipe in = Pipe.open();
        Pipe out = Pipe.open();
        input = Channels.newOutputStream(in.sink());
        output = new BufferedReader(Channels.newReader(out.source(), UTF_8));
        status = new FutureTask<>(() -> {
            try (OutputStream stdout = Channels.newOutputStream(out.sink())) {
                return Main.run(
                        cli.invocation(Channels.newInputStream(in.source()), stdout, OutputStream.nullOutputStream()),
                        args);
            }
        });
        Thread.ofPlatform().daemon().start(status);
    }

    /** Sends lines, written with single quotes for double ones. */
    public void send(String lines, Object... values) throws IOException {
        input.write((lines.replace('\'', '"').formatted(values) + "\n").getBytes(UTF_8));
    }

    /** Skips to the next line that has this text at a JSON pointer. */
    public JsonNode await(String pointer, String text) throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            JsonNode message = Json.parse(line);
            if (message.at(pointer).isValueNode()
                    && message.at(pointer).asString().equals(text)) {
                return message;
            }
        }
        throw new AssertionError("The output ended with no " + text + " at " + pointer);
    }

    /** Ends the input, and returns all further lines. */
    public List<JsonNode> finish() throws IOException {
        input.close();
        return output.lines().map(Json::parse).toList();
    }

    public int status() throws ExecutionException, InterruptedException {
        return status.get();
    }

    @Override
    public void close() throws IOException {
        finish();
    }
}

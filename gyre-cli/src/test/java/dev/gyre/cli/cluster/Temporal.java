package dev.gyre.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gyre.postgres.testing.Postgres;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/** Temporal's real development server, on loopback, with its state in memory. */
final class Temporal implements AutoCloseable {
    private final int port = Postgres.freePort();
    private final Process process;
    private final WorkflowServiceStubs stubs;
    private final Thread stopAtExit;

    Temporal(Path home) throws IOException {
        Path log = home.resolve("temporal.log");
        ProcessBuilder builder = new ProcessBuilder(
                program(),
                "server",
                "start-dev",
                "--headless",
                "--ip",
                "127.0.0.1",
                "--port",
                String.valueOf(port),
                "--log-level",
                "error");
        builder.environment().clear();
        builder.environment().putAll(Map.of("HOME", home.toString(), "VERSION_CHECK_DISABLED", "1"));
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        stopAtExit = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(stopAtExit);
        await().atMost(Duration.ofMinutes(2))
                .ignoreException(ConnectException.class)
                .failFast(() ->
                        assertThat(process.isAlive()).as(Files.readString(log)).isTrue())
                .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
        stubs = WorkflowServiceStubs.newServiceStubs(
                WorkflowServiceStubsOptions.newBuilder().setTarget(address()).build());
        DescribeNamespaceRequest ready =
                DescribeNamespaceRequest.newBuilder().setNamespace("default").build();
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> stubs.blockingStub().describeNamespace(ready).hasNamespaceInfo());
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    WorkflowClient client() {
        return WorkflowClient.newInstance(stubs);
    }

    @Override
    public void close() {
        stubs.shutdownNow();
        process.destroyForcibly().onExit().join();
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
    }

    private static String program() {
        return Stream.concat(Arrays.stream(System.getenv("PATH").split(":")), Stream.of("../.build/temporal/bin"))
                .map(folder -> Path.of(folder, "temporal"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() ->
                        new IllegalStateException("Put Temporal's command on the PATH, or let .ci/run install it."))
                .toString();
    }
}

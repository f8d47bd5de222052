package dev.gyre.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.testing.Cli;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the cluster's two commands do before they need a real server. */
class ClusterFlagsTest {
    @RegisterExtension
    final Cli cli = new Cli();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -p Hi --cluster 127.0.0.1:1 --allowedTools Bash            | can only narrow
            -p Hi --cluster 127.0.0.1:1 --dangerously-skip-permissions | can only narrow
            -p Hi --cluster 127.0.0.1:1 --request-id 1                 | within a session
            -p --cluster 127.0.0.1:1 --approve                         | Name the session
            -p Hi --cluster 127.0.0.1:1                                | GYRE_CLUSTER_STORE
            -p Hi --cluster 127.0.0.1:1 --cluster-store postgres://db  | as jdbc:postgresql
            -p Hi --cluster-queue builds                               | needs --cluster
            worker --root . --settings ops.json                        | must be absolute
            worker --root . --resume 1                                 | not for a worker
            worker --root . --nonsense                                 | Unknown flag
            """)
    void aMistakeIsNamed(String arguments, String message) {
        Cli.Outcome outcome = cli.run(arguments.split(" ", -1));

        assertThat(outcome.err()).contains(message);
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(cli.model().requestCount()).isZero();
    }

    /** The server is a stand-in that demands a client's certificate, and answers each call with UNIMPLEMENTED. */
    @Test
    void theApiKeyTravelsOverMutualTls() throws Exception {
        writeCertificateAndKey();
        List<String> credentials = new CopyOnWriteArrayList<>();
        Server server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        TlsServerCredentials.newBuilder()
                                .keyManager(
                                        cli.path("cert.pem").toFile(),
                                        cli.path("key.pem").toFile())
                                .trustManager(cli.path("cert.pem").toFile())
                                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                                .build())
                .intercept(new ServerInterceptor() {
                    @Override
                    public <Q, A> ServerCall.Listener<Q> interceptCall(
                            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
                        credentials.add(
                                headers.get(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER)));
                        return next.startCall(call, headers);
                    }
                })
                .addService(new WorkflowServiceGrpc.WorkflowServiceImplBase() {})
                .build()
                .start();
        try {
            cli.environment().put("GYRE_CLUSTER_API_KEY", "dummy");
            cli.environment()
                    .put("GYRE_CLUSTER_STORE", "jdbc:postgresql://127.0.0.1:" + server.getPort() + "/never-reached");
            Cli.Outcome outcome = cli.run(
                    "-p",
                    "Hi",
                    "--cluster",
                    "127.0.0.1:" + server.getPort(),
                    "--cluster-ca",
                    "cert.pem",
                    "--cluster-cert",
                    "cert.pem",
                    "--cluster-key",
                    "key.pem");

            assertThat(outcome.err()).contains("UNIMPLEMENTED");
            assertThat(credentials).containsOnly("Bearer dummy");
        } finally {
            server.shutdownNow();
        }
    }

    private void writeCertificateAndKey() throws IOException, InterruptedException, GeneralSecurityException {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        List<String> command = new ArrayList<>(List.of(keytool));
        command.addAll(List.of(
                "-genkeypair -keyalg EC -alias a -dname CN=test -ext san=ip:127.0.0.1 -keystore keys -storepass password"
                        .split(" ", -1)));
        assertThat(new ProcessBuilder(command)
                        .directory(cli.folder().toFile())
                        .start()
                        .waitFor())
                .isZero();
        char[] password = "password".toCharArray();
        KeyStore keys = KeyStore.getInstance(cli.path("keys").toFile(), password);
        writePem("cert.pem", "CERTIFICATE", keys.getCertificate("a").getEncoded());
        writePem("key.pem", "PRIVATE KEY", keys.getKey("a", password).getEncoded());
    }

    private void writePem(String file, String kind, byte[] content) throws IOException {
        cli.write(
                file,
                "-----BEGIN %s-----%n%s%n-----END %1$s-----%n"
                        .formatted(kind, Base64.getMimeEncoder().encodeToString(content)));
    }
}

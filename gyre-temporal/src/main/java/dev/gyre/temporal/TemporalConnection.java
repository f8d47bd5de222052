package dev.gyre.temporal;

import dev.gyre.error.GyreException;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;

/** Connects to Temporal, for an application that has no {@link WorkflowClient} of its own. Thread-safe. */
public final class TemporalConnection implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    private final WorkflowServiceStubs stubs;
    private final WorkflowClient client;

    private TemporalConnection(WorkflowServiceStubs stubs, String namespace) {
        this.stubs = stubs;
        this.client = WorkflowClient.newInstance(
                stubs,
                WorkflowClientOptions.newBuilder().setNamespace(namespace).build());
    }

    /** Starts to describe a connection to {@code HOST:PORT}. */
    public static Builder to(String address) {
        return new Builder(address);
    }

    public WorkflowClient client() {
        return client;
    }

    @Override
    public void close() {
        stubs.shutdownNow();
    }

    /** Describes a connection. A certificate or a key turns TLS on. For one thread. */
    public static final class Builder {
        private final String address;
        private final WorkflowServiceStubsOptions.Builder options = WorkflowServiceStubsOptions.newBuilder();
        private final List<Consumer<SslContextBuilder>> tlsSteps = new ArrayList<>();
        private String namespace = "default";
        private boolean tls;

        private Builder(String address) {
            this.address = address;
        }

        public Builder namespace(String name) {
            namespace = name;
            return this;
        }

        /** Uses TLS, and trusts the certificates that the JVM trusts. */
        public Builder tls() {
            tls = true;
            return this;
        }

        /** Trusts the certificates in a PEM file, and no others. */
        public Builder trust(Path certificates) {
            tlsSteps.add(context -> context.trustManager(certificates.toFile()));
            return tls();
        }

        /** Proves who the client is, by a PEM certificate and its unencrypted PKCS #8 key. */
        public Builder identity(Path certificate, Path key) {
            tlsSteps.add(context -> context.keyManager(certificate.toFile(), key.toFile()));
            return tls();
        }

        public Builder apiKey(String key) {
            options.addApiKey(key::strip);
            return tls();
        }

        /**
         * Connects, within ten seconds.
         *
         * @throws GyreException if a file cannot be used or the server cannot be reached
         */
        public TemporalConnection open() {
            WorkflowServiceStubs stubs = WorkflowServiceStubs.newServiceStubs(
                    secured().setTarget(address).build());
            try {
                stubs.connect(CONNECT_TIMEOUT);
                return new TemporalConnection(stubs, namespace);
            } catch (RuntimeException failure) {
                stubs.shutdownNow();
                throw TemporalErrors.explain(failure);
            }
        }

        private WorkflowServiceStubsOptions.Builder secured() {
            if (!tls) {
                return options;
            }
            try {
                SslContextBuilder context = GrpcSslContexts.forClient();
                tlsSteps.forEach(step -> step.accept(context));
                return options.setSslContext(context.build());
            } catch (SSLException | IllegalArgumentException e) {
                throw new GyreException("Cannot set up TLS: " + e.getMessage(), e);
            }
        }
    }
}

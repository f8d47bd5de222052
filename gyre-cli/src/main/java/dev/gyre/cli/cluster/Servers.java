package dev.gyre.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.error.GyreException;
import dev.gyre.postgres.PostgresSessionStore;
import dev.gyre.session.SessionStore;
import dev.gyre.temporal.Cluster;
import dev.gyre.temporal.TemporalConnection;
import io.temporal.client.WorkflowClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.postgresql.Driver;

/** The connections to Temporal and PostgreSQL that the flags describe. Secrets come from the environment. */
final class Servers implements AutoCloseable {
    /** Starts the name of each variable that is read here. */
    static final String VARIABLES = "GYRE_CLUSTER_";

    private static final String STORE = VARIABLES + "STORE";
    private static final String PASSWORD = VARIABLES + "STORE_PASSWORD";
    private static final String API_KEY = VARIABLES + "API_KEY";
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final String SOCKET_TIMEOUT_SECONDS = "60";

    private final Flags flags;
    private final Invocation invocation;
    private final TemporalConnection temporal;
    private final HikariDataSource pool;

    Servers(Flags flags, Invocation invocation, int connections) {
        this.flags = flags;
        this.invocation = invocation;
        HikariConfig database = database(connections);
        this.temporal = connect();
        try {
            this.pool = new HikariDataSource(database);
        } catch (HikariPool.PoolInitializationException e) {
            temporal.close();
            throw new GyreException(
                    "Cannot connect to the session database: "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    WorkflowClient client() {
        return temporal.client();
    }

    SessionStore store() {
        return new PostgresSessionStore(pool);
    }

    String queue() {
        return flags.text(Flag.CLUSTER_QUEUE).orElse(Cluster.DEFAULT_QUEUE);
    }

    @Override
    public void close() {
        try (pool) {
            temporal.close();
        }
    }

    private HikariConfig database(int connections) {
        String url = flags.text(Flag.CLUSTER_STORE)
                .or(() -> variable(STORE))
                .filter(given -> new Driver().acceptsURL(given))
                .orElseThrow(() -> new Flags.UsageException("Name the database in " + Flag.CLUSTER_STORE + " or "
                        + STORE + ", as jdbc:postgresql://HOST:PORT/DATABASE?user=NAME."));
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        variable(PASSWORD).ifPresent(config::setPassword);
        config.setMinimumIdle(1);
        config.setMaximumPoolSize(connections);
        config.setConnectionTimeout(CONNECT_TIMEOUT.toMillis());
        config.addDataSourceProperty("socketTimeout", SOCKET_TIMEOUT_SECONDS);
        return config;
    }

    private TemporalConnection connect() {
        TemporalConnection.Builder connection = TemporalConnection.to(flags.text(Flag.CLUSTER)
                .orElseThrow(
                        () -> new Flags.UsageException("Name the Temporal server: " + Flag.CLUSTER + " HOST:PORT.")));
        flags.text(Flag.CLUSTER_NAMESPACE).ifPresent(connection::namespace);
        variable(API_KEY).ifPresent(connection::apiKey);
        if (flags.has(Flag.CLUSTER_TLS)) {
            connection.tls();
        }
        if (flags.has(Flag.CLUSTER_CA)) {
            connection.trust(file(Flag.CLUSTER_CA));
        }
        if (flags.has(Flag.CLUSTER_CERT) || flags.has(Flag.CLUSTER_KEY)) {
            connection.identity(file(Flag.CLUSTER_CERT), file(Flag.CLUSTER_KEY));
        }
        return connection.open();
    }

    private Path file(Flag flag) {
        return invocation
                .folder()
                .resolve(flags.text(flag)
                        .orElseThrow(() -> new Flags.UsageException("TLS needs a file in " + flag + ".")));
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(invocation.environment().get(name)).filter(value -> !value.isEmpty());
    }
}

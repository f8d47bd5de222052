package dev.gyre.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gyre.Gyre;
import dev.gyre.error.SessionBusyException;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.postgres.testing.Postgres;
import dev.gyre.session.SessionStore;
import dev.gyre.session.SessionStoreContract;
import dev.gyre.session.SessionWriter;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.ScriptedModel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresSessionStoreIT extends SessionStoreContract {
    private static final Duration LONG = Duration.ofMinutes(1);
    /** The store whose pool is closed under it would complain for the rest of the run. */
    private static final Logger LEASE_LOG = Logger.getLogger(Leases.class.getName());

    private static Postgres postgres;
    private static DataSource pool;

    @BeforeAll
    static void startServer() throws IOException {
        LEASE_LOG.setUseParentHandlers(false);
        postgres = new Postgres();
        pool = postgres.pool();
    }

    @AfterAll
    static void stopServer() throws IOException {
        postgres.close();
    }

    @Override
    protected SessionStore newStore() {
        return new PostgresSessionStore(pool);
    }

    @Test
    void aWriterThatWasTakenOverCannotAppendOrRelease() {
        SessionWriter stalled = store.create(id, project);
        stalled.append(bytes("0"));
        try (SessionWriter successor = newStore().takeOver(id)) {
            successor.append(bytes("1"));
            assertThatThrownBy(() -> stalled.append(bytes("stale"))).hasMessageContaining("no longer holds");
            stalled.close();
            successor.append(bytes("2"));
        }
        assertThat(records(0)).containsExactly("0", "1", "2");
    }

    @Test
    void aHoldIsRenewedWhileItsProcessLivesAndRunsOutAfterwards() throws SQLException {
        try (var dying = postgres.pool()) {
            new PostgresSessionStore(dying, Duration.ofSeconds(1), Duration.ZERO).create(id, project);
            await().atMost(LONG).until(this::wasRenewed);
        }
        await().atMost(LONG)
                .ignoreException(SessionBusyException.class)
                .untilAsserted(() -> store.open(id).close());
    }

    @Test
    void renewalsGoOnAfterTheDataSourceHasThrown() {
        AtomicBoolean fail = new AtomicBoolean();
        DataSource moody = intercept(DataSource.class, pool, (opening, connection) -> {
            if (fail.getAndSet(false)) {
                ((Connection) connection).close();
                throw new IllegalStateException("The pool is being replaced.");
            }
            return connection;
        });
        try (SessionWriter held =
                new PostgresSessionStore(moody, Duration.ofSeconds(1), Duration.ZERO).create(id, project)) {
            fail.set(true);

            await().atMost(LONG).until(this::wasRenewed);
        }
    }

    @Test
    void anAppendWhoseAnswerIsLostIsStoredOnce() {
        AtomicBoolean lose = new AtomicBoolean();
        DataSource lossy = intercept(
                DataSource.class,
                pool,
                (opening, connection) -> intercept(Connection.class, (Connection) connection, (method, value) -> {
                    if (method.getName().equals("close") && lose.getAndSet(false)) {
                        throw new SQLException("The connection broke after the commit.", "08006");
                    }
                    return value;
                }));
        try (SessionWriter writer = new PostgresSessionStore(lossy).create(id, project)) {
            lose.set(true);
            writer.append(bytes("0"));
            writer.append(bytes("1"));
        }
        assertThat(lose).isFalse();
        assertThat(records(0)).containsExactly("0", "1");
    }

    @Test
    void aCrashOfTheServerIsWaitedOutOrEndsAnImpatientWriter() throws Exception {
        SessionWriter impatient =
                new PostgresSessionStore(pool, LONG, Duration.ZERO).create(id + "-impatient", project);
        try (SessionWriter writer = store.create(id, project)) {
            writer.append(bytes("0"));
            postgres.crash();
            CompletableFuture<Void> appended = CompletableFuture.runAsync(() -> writer.append(bytes("1")));
            try {
                assertThatThrownBy(() -> impatient.append(bytes("0"))).hasMessageContaining("database failed");
            } finally {
                postgres.start();
            }
            appended.get();
        }
        assertThatThrownBy(() -> impatient.append(bytes("1"))).hasMessageContaining("no longer holds");
        impatient.close();
        assertThat(records(0)).containsExactly("0", "1");
    }

    @Test
    void longJournalsAndLargeBlobsComeBackWhole() throws IOException {
        String[] records = IntStream.range(0, 300)
                .mapToObj(i -> i + "x".repeat(i < 3 ? 3_000_000 : 0))
                .toArray(String[]::new);
        stored(id, records);
        byte[] large = new byte[2_500_000];
        new Random(1).nextBytes(large);
        store.outputs(id).put("large", new ByteArrayInputStream(large));
        put(store.outputs(id), "empty", "");

        assertThat(records(0).equals(List.of(records))).isTrue();
        assertThat(store.outputs(id).open("large").orElseThrow().readAllBytes()).isEqualTo(large);
        assertThat(store.outputs(id).open("empty").orElseThrow()).isEmpty();
    }

    @Test
    void manyMayCreateTheSchemaAtOnceAndANewerOneIsRefused() throws SQLException {
        sql("CREATE SCHEMA fresh");
        DataSource fresh = postgres.pool("fresh");
        assertThat(IntStream.range(0, 4).parallel().mapToObj(i -> new PostgresSessionStore(fresh).list(null)))
                .allMatch(List::isEmpty);

        sql("UPDATE fresh.gyre_schema SET version = 99");
        assertThatThrownBy(() -> new PostgresSessionStore(fresh)).hasMessageContaining("schema version 99");
    }

    @Test
    void anotherHostResumesASessionAndReadsItsSpilledOutput(@TempDir Path folder, @TempDir Path home)
            throws IOException {
        try (ScriptedModel model = ScriptedModel.start()) {
            Map<String, String> environment = new HashMap<>(model.environment());
            environment.putAll(Map.of("PATH", System.getenv("PATH"), "HOME", home.toString()));
            Answer flood = Answer.call("Bash", "command", "seq 1 100000");
            model.reply(flood);
            try (Gyre first =
                    Gyre.builder().environment(environment).store(store).build()) {
                first.engine(folder).sessionId(id).allow("Bash").ask("Count");
            }
            Matcher path = Pattern.compile("/\\S+\\.txt")
                    .matcher(model.lastRequest().resultOf(flood).text());
            assertThat(path.find()).isTrue();
            PrivateFiles.deleteTree(home.resolve(".gyre"));

            Answer read = Answer.call("Read", "file_path", path.group(), "offset", 54321, "limit", 1);
            model.reply(read);
            try (Gyre second =
                    Gyre.builder().environment(environment).store(newStore()).build()) {
                second.engine(folder).resume(id).ask("Look at the middle");
            }
            assertThat(model.lastRequest().resultOf(read).text()).contains("54321");
            assertThat(model.lastRequest().resultOf(read).isError()).isFalse();
        }
    }

    /** Returns whether a lease of one second now reaches well beyond its first end. */
    private boolean wasRenewed() throws SQLException {
        return sql("SELECT FROM gyre_sessions WHERE held_until > changed + interval '2 s' AND id = '" + id + "'");
    }

    /** Returns whether the statement found a row. */
    private static boolean sql(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            return statement.execute(sql) && statement.getResultSet().next();
        }
    }

    private interface AfterCall {
        Object apply(Method method, Object value) throws SQLException;
    }

    private static <T> T intercept(Class<T> type, T target, AfterCall after) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    try {
                        return after.apply(method, method.invoke(target, arguments));
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}

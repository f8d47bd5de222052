package dev.gyre.postgres.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.gyre.internal.store.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback, in a temporary folder. It refuses to run as root, so root runs it as postgres. */
public final class Postgres implements AutoCloseable {
    public static final String PASSWORD = "test-password";
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final Path folder = Files.createTempDirectory("gyre-postgres");
    private final Path programs = programs();
    private final int port = freePort();
    private final List<HikariDataSource> pools = new ArrayList<>();
    private final Thread stopAtExit = new Thread(this::crash);

    public Postgres() throws IOException {
        Files.writeString(folder.resolve("password"), PASSWORD);
        if (ROOT) {
            var owner = folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres");
            Files.setOwner(folder, owner);
            Files.setOwner(folder.resolve("password"), owner);
        }
        run(
                "initdb",
                "-D",
                "data",
                "-U",
                "gyre",
                "--pwfile=password",
                "-A",
                "scram-sha-256",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync");
        start();
        Runtime.getRuntime().addShutdownHook(stopAtExit);
    }

    /** Picks from below the range of outgoing connections, one of which could take the port during a restart. */
    public static int freePort() {
        while (true) {
            int port = ThreadLocalRandom.current().nextInt(15_000, 30_000);
            try (ServerSocket free = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return port;
            } catch (IOException taken) {
                // Another port is tried.
            }
        }
    }

    /** Returns the JDBC URL, without the password. */
    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=gyre";
    }

    /** Returns a new pool, which is closed with the server. */
    public HikariDataSource pool() {
        return pool("public");
    }

    public HikariDataSource pool(String schema) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url() + "&currentSchema=" + schema);
        config.setPassword(PASSWORD);
        config.setMinimumIdle(0);
        config.setMaximumPoolSize(8);
        config.setConnectionTimeout(1000);
        pools.add(new HikariDataSource(config));
        return pools.getLast();
    }

    public void start() {
        String options = "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories=''";
        run("pg_ctl", "start", "-D", "data", "-l", "log", "-w", "-t", "120", "-o", options);
    }

    /** Stops the server with no checkpoint, so that it must recover from its log. */
    public void crash() {
        run("pg_ctl", "stop", "-D", "data", "-m", "immediate", "-w");
    }

    @Override
    public void close() throws IOException {
        pools.forEach(HikariDataSource::close);
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
        crash();
        PrivateFiles.deleteTree(folder);
    }

    private void run(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"));
        }
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue())
                    .as("%s: %s", command, output)
                    .isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Debian keeps the server's programs off the path. */
    private static Path programs() throws IOException {
        return Stream.concat(
                        Arrays.stream(System.getenv("PATH").split(":")).map(Path::of),
                        PrivateFiles.list(Path.of("/usr/lib/postgresql")).stream()
                                .map(version -> version.resolve("bin")))
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Install PostgreSQL, or put its initdb on the PATH."));
    }
}

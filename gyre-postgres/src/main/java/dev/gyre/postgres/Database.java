package dev.gyre.postgres;

import dev.gyre.error.GyreException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.sql.DataSource;

/**
 * Runs statements, and runs them again while the server is away. A statement may have been committed although its
 * answer was lost, so each one must be safe to repeat. Thread-safe.
 */
final class Database {
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 1000;
    /** A lost connection, a rollback that the server chose, a server that stops or starts, and too many connections. */
    private static final List<String> TRANSIENT_STATES = List.of("08", "40", "57P", "53300");

    private final DataSource source;
    private final Duration patience;

    /** Reads or writes through JDBC. */
    @FunctionalInterface
    interface Work<I, O> {
        O apply(I input) throws SQLException;
    }

    Database(DataSource source, Duration patience) {
        this.source = source;
        this.patience = patience;
    }

    /** Returns how many rows a statement changed. */
    int update(String sql, Object... values) {
        return statement(sql, values, PreparedStatement::executeUpdate);
    }

    <T> List<T> query(String sql, Work<ResultSet, T> row, Object... values) {
        return statement(sql, values, statement -> {
            try (ResultSet found = statement.executeQuery()) {
                List<T> rows = new ArrayList<>();
                while (found.next()) {
                    rows.add(row.apply(found));
                }
                return Collections.unmodifiableList(rows);
            }
        });
    }

    boolean exists(String sql, Object... values) {
        return !query(sql, row -> true, values).isEmpty();
    }

    private <T> T statement(String sql, Object[] values, Work<PreparedStatement, T> work) {
        return connected(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < values.length; i++) {
                    statement.setObject(i + 1, values[i]);
                }
                return work.apply(statement);
            }
        });
    }

    /** An interrupt closes a virtual thread's socket, so it is put aside until the work is done. */
    <T> T connected(Work<Connection, T> work) {
        long deadline = System.nanoTime() + patience.toNanos();
        boolean interrupted = false;
        try {
            for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
                interrupted |= Thread.interrupted();
                try (Connection connection = source.getConnection()) {
                    connection.setAutoCommit(true);
                    return work.apply(connection);
                } catch (SQLException e) {
                    if (!Thread.currentThread().isInterrupted()
                            && (!isTransient(e) || System.nanoTime() - deadline > 0)) {
                        throw new GyreException("The session database failed: " + e.getMessage(), e);
                    }
                }
                try {
                    Thread.sleep(pause);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static boolean isTransient(SQLException failure) {
        String state = failure.getSQLState();
        return state == null
                ? failure instanceof SQLTransientException
                : TRANSIENT_STATES.stream().anyMatch(state::startsWith);
    }
}

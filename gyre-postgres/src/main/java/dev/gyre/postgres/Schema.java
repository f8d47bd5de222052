package dev.gyre.postgres;

import dev.gyre.error.GyreException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Creates the tables, and brings older ones up to date. Any number of processes may do so at once. */
final class Schema {
    /** Each leads from the version of its index to the next. One that has been released never changes. */
    private static final List<String> MIGRATIONS = List.of("""
            CREATE TABLE gyre_schema (version integer NOT NULL);
            INSERT INTO gyre_schema VALUES (0);
            CREATE TABLE gyre_sessions (
                id text PRIMARY KEY,
                folder text NOT NULL,
                changed timestamptz NOT NULL DEFAULT clock_timestamp(),
                size bigint NOT NULL DEFAULT 0,
                length bigint NOT NULL DEFAULT 0,
                token uuid,
                held_until timestamptz
            ) WITH (fillfactor = 70);
            CREATE INDEX ON gyre_sessions USING hash (folder);
            CREATE TABLE gyre_records (
                session text NOT NULL REFERENCES gyre_sessions ON DELETE CASCADE,
                position bigint NOT NULL,
                record bytea NOT NULL,
                PRIMARY KEY (session, position)
            );
            CREATE TABLE gyre_blobs (
                owner text NOT NULL,
                name text NOT NULL,
                content uuid NOT NULL,
                size bigint NOT NULL,
                used timestamptz NOT NULL,
                PRIMARY KEY (owner, name)
            );
            CREATE TABLE gyre_chunks (
                owner text NOT NULL,
                content uuid NOT NULL,
                start bigint NOT NULL,
                bytes bytea NOT NULL,
                written timestamptz NOT NULL DEFAULT now(),
                PRIMARY KEY (owner, content, start)
            );
            """);

    /** The letters of "gyre". */
    private static final long LOCK = 0x67797265L;

    private Schema() {}

    /** Changes nothing if the tables are current, so a role that may not create tables can use them. */
    static void prepare(Database database) {
        int version = database.connected(Schema::migrate);
        if (version > MIGRATIONS.size()) {
            throw new GyreException("The session database has schema version " + version
                    + ", and this Gyre knows up to " + MIGRATIONS.size() + ". Use a newer Gyre.");
        }
    }

    private static int migrate(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
            statement.execute("SELECT pg_advisory_xact_lock(" + LOCK + ")");
            int version = version(statement);
            for (; version < MIGRATIONS.size(); version++) {
                statement.execute(MIGRATIONS.get(version));
                statement.execute("UPDATE gyre_schema SET version = version + 1");
            }
            connection.commit();
            return version;
        }
    }

    private static int version(Statement statement) throws SQLException {
        String tables =
                "SELECT count(*) FROM pg_tables WHERE tablename = 'gyre_schema' AND schemaname = current_schema()";
        return number(statement, tables) == 0 ? 0 : number(statement, "SELECT max(version) FROM gyre_schema");
    }

    private static int number(Statement statement, String sql) throws SQLException {
        try (ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getInt(1);
        }
    }
}

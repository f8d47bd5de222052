package dev.gyre.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.error.GyreException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every {@link SessionStore} must do. The tests of a store extend this class. */
public abstract class SessionStoreContract {
    protected final String id = UUID.randomUUID().toString();
    protected final Path project = Path.of("/projects", "a b " + id);
    protected SessionStore store;

    /** Returns the store to test. It may hold the sessions of earlier tests. */
    protected abstract SessionStore newStore() throws Exception;

    @BeforeEach
    protected void openStore() throws Exception {
        store = newStore();
    }

    @Test
    protected void recordsComeBackInOrderAndByteForByte() {
        String[] records = {"{\"b\": 1,  \"a\":\"é😀\\u0000\"}", "not json", "\"" + "x".repeat(300_000) + "\"", "{}"};
        stored(id, records);

        assertThat(records(0)).containsExactly(records);
    }

    @Test
    protected void positionsCarryOnAfterReopening() {
        stored(id, "0", "1");
        try (SessionWriter writer = store.open(id)) {
            assertThat(writer.position()).isEqualTo(2);
            writer.append(bytes("2"));
            writer.sync();
            assertThat(writer.position()).isEqualTo(3);
        }
        Map<Long, String> read = new HashMap<>();
        store.read(id, 1, (position, record) -> read.put(position, new String(record, UTF_8)) == null);

        assertThat(read).isEqualTo(Map.of(1L, "1", 2L, "2"));
        assertThat(records(9)).isEmpty();
    }

    @Test
    protected void aReaderCanStop() {
        stored(id, "0", "1", "2");
        List<Long> seen = new ArrayList<>();
        store.read(id, 0, (position, record) -> seen.add(position) && position < 1);

        assertThat(seen).containsExactly(0L, 1L);
    }

    @Test
    protected void aRecordCanBeReadAsSoonAsItIsAppended() {
        try (SessionWriter writer = store.create(id, project)) {
            writer.append(bytes("0"));
            assertThat(records(0)).containsExactly("0");
        }
    }

    @Test
    protected void oneWriterHoldsASessionAtATime() {
        try (SessionWriter writer = store.create(id, project)) {
            assertThatThrownBy(() -> store.open(id))
                    .isInstanceOf(GyreException.class)
                    .hasMessageContaining(id);
            assertThatThrownBy(() -> store.delete(id)).isInstanceOf(GyreException.class);
            writer.append(bytes("0"));
        }
        store.open(id).close();
        assertThat(records(0)).containsExactly("0");
    }

    @Test
    protected void ofManyWhoOpenAtOnceOneWins() {
        stored(id);
        Queue<SessionWriter> winners = new ConcurrentLinkedQueue<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 8; i++) {
                Future<?> unused = threads.submit(() -> winners.add(store.open(id)));
            }
        }
        winners.forEach(SessionWriter::close);
        assertThat(winners).hasSize(1);
    }

    @Test
    protected void aClosedWriterNeitherAppendsNorReleasesItsSuccessor() {
        SessionWriter first = store.create(id, project);
        first.close();
        try (SessionWriter second = store.open(id)) {
            first.close();
            assertThatThrownBy(() -> first.append(bytes("stale"))).isInstanceOf(GyreException.class);
            assertThatThrownBy(() -> store.open(id)).isInstanceOf(GyreException.class);
            second.append(bytes("0"));
        }
        assertThat(records(0)).containsExactly("0");
    }

    @Test
    protected void aTakeOverIsRefusedOrFencesTheOldWriterOut() {
        try (SessionWriter old = store.create(id, project)) {
            SessionWriter successor;
            try {
                successor = store.takeOver(id);
            } catch (GyreException refused) {
                successor = old;
            }
            if (!successor.equals(old)) {
                assertThatThrownBy(() -> old.append(bytes("stale"))).isInstanceOf(GyreException.class);
            }
            successor.append(bytes("0"));
            successor.close();
        }
        assertThat(records(0)).containsExactly("0");
    }

    @Test
    protected void anInterruptDisturbsNothing() throws IOException {
        Thread.currentThread().interrupt();
        try (SessionWriter writer = store.create(id, project)) {
            writer.append(bytes("0"));
            writer.sync();
            put(store.outputs(id), "out", "text");
            assertThat(records(0)).containsExactly("0");
            assertThat(text(store.outputs(id), "out")).isEqualTo("text");
            assertThat(store.list(project)).hasSize(1);
        } finally {
            assertThat(Thread.interrupted()).as("the interrupt is kept").isTrue();
        }
    }

    @Test
    protected void takenUnknownAndMalformedIdsAreRefused() {
        assertThat(store.find(id)).isEmpty();
        assertThatThrownBy(() -> store.open(id))
                .isInstanceOf(GyreException.class)
                .hasMessageContaining(id);
        assertThatThrownBy(() -> records(0)).isInstanceOf(GyreException.class).hasMessageContaining(id);
        stored(id, "0");
        for (String refused : List.of(id, "", "..", "../" + id, "a b", "x".repeat(129))) {
            assertThatThrownBy(() -> store.create(refused, project)).as(refused).isInstanceOf(GyreException.class);
        }
        assertThat(store.find("../" + id)).isEmpty();
        assertThat(records(0)).containsExactly("0");
    }

    @Test
    protected void aRecordOfTwoLinesIsRefused() {
        try (SessionWriter writer = store.create(id, project)) {
            assertThatThrownBy(() -> writer.append(bytes("0\n1"))).isInstanceOf(GyreException.class);
            assertThat(writer.position()).isZero();
        }
    }

    @Test
    protected void listsByProjectWithTheLastChangedFirst() throws InterruptedException {
        stored(id, "0");
        stored(id + "-second", "0");
        store.create(id + "-elsewhere", project.resolve("other")).close();
        letTheClockTick();
        try (SessionWriter writer = store.open(id)) {
            writer.append(bytes("12345"));
        }

        assertThat(store.list(project)).extracting(SessionInfo::id).containsExactly(id, id + "-second");
        assertThat(store.list(null)).extracting(SessionInfo::id).contains(id, id + "-elsewhere");
        SessionInfo found = store.find(id).orElseThrow();
        assertThat(found.folder()).isEqualTo(project);
        assertThat(found.size()).isBetween(6L, 8L);
    }

    @Test
    protected void deletingTakesTheOutputsAndLeavesSharedContent() {
        stored(id, "0");
        put(store.outputs(id), "out", "text");
        put(store.contents(), id, "text");
        store.delete(id);

        assertThat(store.find(id)).isEmpty();
        assertThat(store.list(project)).isEmpty();
        assertThat(store.outputs(id).open("out")).isEmpty();
        assertThat(store.contents().touch(id)).isTrue();
    }

    @Test
    protected void aBlobIsReplacedWholeOrNotAtAll() throws IOException {
        stored(id);
        Blobs blobs = store.outputs(id);
        put(blobs, "out", "first");
        put(blobs, "out", "second");
        InputStream broken = InputStream.nullInputStream();
        broken.close();

        assertThatThrownBy(() -> blobs.put("out", broken)).isInstanceOf(GyreException.class);
        assertThatThrownBy(() -> put(blobs, "../out", "")).isInstanceOf(GyreException.class);
        assertThat(text(blobs, "out")).isEqualTo("second");
        assertThat(blobs.touch("other")).isFalse();
    }

    @Test
    protected void pruningTakesTheLongestUnusedFirst() throws InterruptedException {
        stored(id);
        Blobs blobs = store.outputs(id);
        put(blobs, "a", "12345");
        put(blobs, "b", "12345");
        letTheClockTick();
        blobs.touch("a");

        blobs.prune(Instant.EPOCH, 9);
        assertThat(List.of(blobs.touch("a"), blobs.touch("b"))).containsExactly(true, false);
        blobs.prune(Instant.now().plusSeconds(60), Long.MAX_VALUE);
        assertThat(blobs.touch("a")).isFalse();
    }

    protected void stored(String sessionId, String... records) {
        try (SessionWriter writer = store.create(sessionId, project)) {
            Arrays.stream(records).map(SessionStoreContract::bytes).forEach(writer::append);
        }
    }

    protected List<String> records(long from) {
        List<String> records = new ArrayList<>();
        store.read(id, from, (position, record) -> records.add(new String(record, UTF_8)));
        return records;
    }

    protected static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    protected static void put(Blobs blobs, String name, String text) {
        blobs.put(name, new ByteArrayInputStream(bytes(text)));
    }

    private static String text(Blobs blobs, String name) throws IOException {
        try (InputStream in = blobs.open(name).orElseThrow()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** File times move in steps of up to 10 ms. */
    private static void letTheClockTick() throws InterruptedException {
        Thread.sleep(25);
    }
}

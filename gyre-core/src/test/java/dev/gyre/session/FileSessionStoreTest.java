package dev.gyre.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.error.GyreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileSessionStoreTest extends SessionStoreContract {
    @TempDir
    Path temp;

    @Override
    protected FileSessionStore newStore() {
        return new FileSessionStore(home());
    }

    @Test
    void aTornLastLineDoesNotSwallowTheNextRecord() throws IOException {
        stored(id, "0");
        Files.writeString(newStore().journalFile(id), "{\"half", StandardOpenOption.APPEND);
        assertThat(records(0)).containsExactly("0", "{\"half");

        try (SessionWriter writer = store.open(id)) {
            assertThat(writer.position()).isEqualTo(2);
            writer.append(bytes("2"));
        }
        assertThat(records(0)).containsExactly("0", "{\"half", "2");
    }

    @Test
    void onlyTheOwnerCanReadWhatIsStored() throws IOException {
        stored(id, "0");
        put(store.outputs(id), "out", "text");
        put(store.contents(), "hash", "text");

        try (Stream<Path> paths = Files.walk(home())) {
            assertThat(paths)
                    .allSatisfy(path -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                            .endsWith("------"));
        }
        assertThat(store.outputs(id).folder().orElseThrow().resolve("out")).hasContent("text");
    }

    @Test
    void aHoldLastsUntilItsProcessIsKilled() throws Exception {
        stored(id);
        Process other = otherProcess("", "hold");
        try {
            assertThat(other.inputReader(UTF_8).readLine()).isEqualTo("held");
            assertThatThrownBy(() -> store.open(id)).hasMessageContaining("open elsewhere");
        } finally {
            other.destroyForcibly().waitFor();
        }
        store.open(id).close();
        assertThat(records(0)).containsExactly("0");
    }

    @Test
    void readingListingAndRefusedOpensKeepOtherProcessesOut() throws Exception {
        try (SessionWriter writer = store.create(id, project)) {
            writer.append(bytes("0"));
            records(0);
            store.list(null);
            assertThatThrownBy(() -> newStore().open(id)).hasMessageContaining("open elsewhere");

            assertThat(outputOf(otherProcess("", "hold"))).contains("open elsewhere");
        }
    }

    @Test
    void aWriteThatDoesNotFitFailsClearlyAndLeavesNoTrace() throws Exception {
        stored(id);

        assertThat(outputOf(otherProcess("ulimit -f 128; ", "overfill")))
                .contains("Cannot save the conversation to", id);
        assertThat(records(0)).containsExactly("0", "1");
    }

    private Path home() {
        return temp.resolve("home");
    }

    private Process otherProcess(String limits, String job) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ProcessBuilder(
                        "sh",
                        "-c",
                        limits + "exec \"$@\"",
                        "sh",
                        java,
                        "-cp",
                        System.getProperty("java.class.path"),
                        OtherProcess.class.getName(),
                        home().toString(),
                        id,
                        job)
                .start();
    }

    private static String outputOf(Process process) throws IOException {
        process.getOutputStream().close();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    static final class OtherProcess {
        public static void main(String[] args) throws IOException {
            try (SessionWriter writer = new FileSessionStore(Path.of(args[0])).open(args[1])) {
                writer.append(bytes("0"));
                if (args[2].equals("hold")) {
                    System.out.println("held");
                    System.in.readAllBytes();
                    return;
                }
                try {
                    writer.append(new byte[1_000_000]);
                } finally {
                    writer.append(bytes("1"));
                }
            } catch (GyreException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}

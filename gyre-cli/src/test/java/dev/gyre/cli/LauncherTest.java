package dev.gyre.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real script in a clone whose Maven and JDK are small shell scripts that log their work. */
class LauncherTest {
    private static final String SOURCE = "gyre-cli/src/main/Main.java";

    @TempDir
    Path temporary;

    private final Map<String, String> environment = new HashMap<>();
    private Path clone;

    @BeforeEach
    void makeClone() throws IOException {
        clone = temporary.resolve("a clone");
        write("gyre", Files.readString(Path.of("../gyre")));
        for (String name :
                List.of("LICENSE", "pom.xml", ".mvn/jvm.config", "gyre-cli/pom.xml", SOURCE, "jdk/bin/javac")) {
            write(name, "first");
        }
        write("mvnw", """
                echo build >>"$WORK"
                if grep -q broken %1$s; then echo '[ERROR] broken source'; exit 1; fi
                mkdir -p gyre-cli/target/lib; cp %1$s gyre-cli/target/gyre.jar; echo BUILD SUCCESS
                """.formatted(SOURCE));
        write("jdk/release", "IMPLEMENTOR=\"Test\"\nJAVA_VERSION=\"25.0.1\"\n");
        write("jdk/bin/java", """
                #!/bin/sh
                for argument; do
                  case $argument in
                    -XX:AOTCacheOutput=* | -XX:ArchiveClassesAtExit=*) echo train >>"$WORK"; echo cache >"${argument#*=}"; exit ;;
                    *.jar) cat "$argument"; echo ;;
                  esac
                  printf '%s\\n' "$argument"
                done
                exit 7
                """);
        environment.putAll(Map.of(
                "PATH",
                System.getenv("PATH"),
                "HOME",
                temporary.toString(),
                "LANG",
                "C",
                "GYRE_JAVA_HOME",
                clone.resolve("jdk").toString(),
                "WORK",
                temporary.resolve("work").toString()));
    }

    @Test
    void buildsOnceAndPassesArgumentsAndTheExitCodeThroughALink() throws Exception {
        Path link = Files.createSymbolicLink(temporary.resolve("link"), Path.of("a clone/gyre"));
        environment.put("GYRE_JAVA_OPTS", "-Xmx1g -Dstar=*");

        assertThat(run().err()).contains("building");
        Cli.Outcome warm = Cli.finish(start(link, "two words", "", "*"));

        assertThat(warm.out())
                .contains("-XX:AOTCache=", "\n-Xmx1g\n-Dstar=*\n", "\n-Dgyre.locale=\n")
                .endsWith("\ntwo words\n\n*\n");
        assertThat(warm.err()).isEmpty();
        assertThat(warm.status()).isEqualTo(7);
        assertThat(work()).containsExactly("build", "train");
    }

    @Test
    void aChangeGetsItsOwnJarAndCache() throws Exception {
        Path firstJar = Path.of(run().out()
                .lines()
                .filter(line -> line.endsWith(".jar"))
                .findFirst()
                .orElseThrow());
        change("second");

        assertThat(run().out()).contains("second");
        change("second");
        run();

        assertThat(firstJar).hasContent("first");
        assertThat(work()).containsExactly("build", "train", "build", "train");
    }

    @Test
    void aFailedBuildDoesNotRunTheOldCode() throws Exception {
        run();
        change("broken");

        Cli.Outcome failed = run();

        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.out()).isEmpty();
        assertThat(failed.err()).contains("broken source", "the build failed");
    }

    @Test
    void firstRunsAtTheSameTimeShareOneBuild() throws Exception {
        for (Process process :
                List.of(start(clone.resolve("gyre")), start(clone.resolve("gyre")), start(clone.resolve("gyre")))) {
            assertThat(Cli.finish(process).out()).contains("first", "-XX:AOTCache=");
        }
        assertThat(work()).containsExactly("build", "train");
    }

    @Test
    void eachJdkHasItsOwnCacheAndAnOldOneIsRefused() throws Exception {
        run();

        write("jdk/release", "JAVA_VERSION=\"21.0.5\"\n");
        assertThat(run().out()).contains("-XX:SharedArchiveFile=", "21.0.5");

        write("jdk/release", "JAVA_VERSION=\"17.0.2\"\n");
        assertThat(run().err()).contains("not a JDK 21 or later");
    }

    @Test
    void anUnpackedArchiveNeedsNoBuild() throws Exception {
        write("gyre.jar", "packed");
        write("lib/gyre-core.jar", "core");

        assertThat(run().out()).contains("packed", "-XX:AOTCache=" + temporary.resolve(".cache/gyre"));
        assertThat(work()).containsExactly("train");
    }

    private void change(String source) throws IOException {
        Files.setLastModifiedTime(
                write(SOURCE, source), FileTime.from(Instant.now().plusSeconds(5)));
    }

    private Path write(String name, String content) throws IOException {
        Path file = clone.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.setPosixFilePermissions(
                Files.writeString(file, content), PosixFilePermissions.fromString("rwx------"));
    }

    private List<String> work() throws IOException {
        return Files.readAllLines(temporary.resolve("work"));
    }

    private Cli.Outcome run() throws Exception {
        return Cli.finish(start(clone.resolve("gyre")));
    }

    private Process start(Path launcher, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments))
                .toList());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder.directory(temporary.toFile()).start();
    }
}

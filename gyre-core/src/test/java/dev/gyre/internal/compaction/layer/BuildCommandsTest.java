package dev.gyre.internal.compaction.layer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BuildCommandsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "mvn -B clean verify",
                "./gradlew :app:assembleDebug",
                "cd web && npm ci && npm run build 2>&1",
                "CC=clang make -j8",
                "python3 -m pip install -r requirements.txt",
                "timeout 300 cargo build --release",
                "bash scripts/build-all.sh"
            })
    void knowsABuild(String command) {
        assertThat(BuildCommands.isBuild(command)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mvn dependency:tree",
                "mvn compile dependency:list",
                "npm ls",
                "pip list",
                "make -n",
                "make help",
                "cat build.sh",
                "git diff build.gradle",
                "ls build",
                "mvn test | grep Tests",
                "make; echo $?",
                "make && git diff",
                "docker logs build",
                "go run . test",
                "npm view test",
                "python3 report.py",
                "cd build",
                ""
            })
    void leavesAllElseAlone(String command) {
        assertThat(BuildCommands.isBuild(command)).isFalse();
    }
}

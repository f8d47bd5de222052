package dev.gyre.tool.shell;

import static dev.gyre.tool.shell.ShellSession.command;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gyre.internal.permission.PermissionOptions;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.process.Programs;
import dev.gyre.internal.sandbox.Sandbox;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.settings.SettingsOptions;
import dev.gyre.internal.support.Ids;
import dev.gyre.permission.Trust;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

class SandboxTest {
    /** The sandbox replaces {@code /tmp}, which would make a test of anything in it pass for the wrong reason. */
    static final class OutsideTmp implements TempDirFactory {
        @Override
        public Path createTempDirectory(
                AnnotatedElementContext element, org.junit.jupiter.api.extension.ExtensionContext context)
                throws IOException {
            return Files.createTempDirectory(Path.of("/var/tmp"), "gyre");
        }
    }

    @TempDir(factory = OutsideTmp.class)
    Path root;

    private final List<String> warnings = new ArrayList<>();
    private Workspace workspace;
    private Path project;

    @BeforeEach
    void needsBubblewrap() throws IOException {
        workspace = ShellSession.workspaceIn(root);
        project = workspace.folder();
        assumeTrue(Programs.findSystem("bwrap", Map.of()).isPresent(), "bubblewrap is not installed");
    }

    @Test
    void isOffUnlessAskedFor() {
        assertThat(sandbox("{'enabled': false}")).isSameAs(Sandbox.NONE);
        try (Sandbox sandbox = sandbox("{'enabled': true}")) {
            assertThat(sandbox.confines("ls", false)).isTrue();
        }
        assertThatThrownBy(() -> sandbox("{'enabled': 'yes'}")).hasMessageContaining("sandbox.enabled");
    }

    @Test
    void writesOnlyToTheProjectAndAPrivateTmp() throws Exception {
        String name = Ids.next();
        try (ShellSession session = open("{}")) {
            assertThat(session.bash("mkdir d && cd d && echo kept > /tmp/" + name)
                            .isError())
                    .isFalse();
            assertThat(session.bash("cat /tmp/" + name + "; pwd").text()).isEqualTo("kept\n" + project + "/d");
            assertThat(session.bash("touch ../../outside").text()).contains("Read-only file system");
            assertThat(session.bash("mount -o remount,rw,bind /; touch ~/a").isError())
                    .isTrue();
        }
        assertThat(Path.of("/tmp", name)).doesNotExist();
    }

    @Test
    void protectedPathsCanBeNeitherChangedNorCreatedNorReplaced() throws Exception {
        Files.createDirectories(project.resolve(".git/hooks"));
        Files.createSymbolicLink(project.resolve(".gyre"), Files.createDirectory(root.resolve("shared")));
        try (ShellSession session = open("{}")) {
            for (String attempt : List.of(
                    "touch .git/hooks/pre-commit",
                    "mv .git moved",
                    "mkdir -p .claude; echo {} > .claude/settings.json",
                    "rm -f .mcp.json; echo {} > .mcp.json")) {
                assertThat(session.bash(attempt).isError()).as(attempt).isTrue();
            }
            try (Stream<Path> entries = Files.list(project)) {
                assertThat(entries).containsExactlyInAnyOrder(project.resolve(".git"), project.resolve(".gyre"));
            }
            session.bash("rm .gyre; mkdir .gyre; echo {} > .gyre/settings.json");
        }
        assertThat(project.resolve(".gyre")).isSymbolicLink().isEmptyDirectory();
    }

    @Test
    void deniedPathsStayHiddenEvenIfTheirParentIsMoved() throws Exception {
        Files.writeString(Files.createDirectories(project.resolve("a/b")).resolve(".env"), "PRIVATE");
        Files.writeString(
                Files.createDirectories(workspace.home().resolve("keys")).resolve("id"), "PRIVATE");
        Files.writeString(workspace.home().resolve("keys/id.pub"), "PUBLIC");
        String settings = "{'filesystem': {'denyRead': ['~/keys'], 'allowRead': ['~/keys/id.pub']},"
                + " 'credentials': {'envVars': [{'name': 'COLOUR'}]}}";
        try (ShellSession session = open(settings, "Read(**/.env)")) {
            assertThat(session.bash("mv a z; ln a/b/.env link").isError()).isTrue();
            assertThat(session.bash("cat */b/.env link ~/keys/id ~/keys/id.pub; echo $COLOUR")
                            .text())
                    .contains("PUBLIC")
                    .doesNotContain("PRIVATE", "teal");
        }
    }

    @Test
    void aDeniedLinkGuardsItsTargetEvenBeforeThatExists() throws Exception {
        Files.createSymbolicLink(project.resolve("frozen"), Path.of("later"));
        try (ShellSession session = open("{'filesystem': {'denyWrite': ['frozen']}}")) {
            assertThat(session.bash("echo text > frozen").isError()).isTrue();
        }
        assertThat(project.resolve("later")).doesNotExist();
    }

    @Test
    void settingsWidenAndNarrowWriting() throws Exception {
        Files.createDirectories(workspace.home().resolve(".m2"));
        String settings = "{'filesystem': {'allowWrite': ['~/.m2', 'door'], 'denyWrite': ['deep/frozen']}}";
        try (ShellSession session = open(settings, "Edit(./locked/**)")) {
            assertThat(session.bash("touch ~/.m2/jar deep/free && ln -s .. door")
                            .isError())
                    .isFalse();
            for (String attempt : List.of("mkdir -p deep/frozen/a", "mkdir -p locked/a", "touch door/outside")) {
                assertThat(session.bash(attempt).isError()).as(attempt).isTrue();
            }
        }
    }

    @Test
    void theNetworkIsShutUnlessAllOfItIsAllowed() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
                ShellSession some = open("{'network': {'allowedDomains': ['example.com']}}");
                ShellSession all = open("{'network': {'allowedDomains': ['*']}}")) {
            String connect = ": > /dev/tcp/127.0.0.1/" + server.getLocalPort();
            assertThat(some.bash(connect).text()).contains("Connection refused");
            assertThat(all.bash(connect).isError()).isFalse();
            assertThat(warnings).singleElement().asString().contains("cannot filter by domain");
        }
    }

    @Test
    void unixSocketsAreShutUnlessAllowed() throws Exception {
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
                ShellSession shut = open("{}");
                ShellSession allowed = open("{'network': {'allowAllUnixSockets': true}}")) {
            server.bind(UnixDomainSocketAddress.of(root.resolve("socket")));
            String connect = "perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(q(../socket)) or die $!'";
            assertThat(shut.bash(connect).text()).contains("Operation not permitted");
            assertThat(allowed.bash(connect).isError()).isFalse();
            assertThat(shut.bash("perl -e 'socketpair(A, B, 1, 1, 0) or die $!'")
                            .isError())
                    .isFalse();
        }
    }

    @Test
    void onlyTheSettingsLetACommandOut() {
        try (Sandbox lenient = sandbox("{'excludedCommands': ['docker *']}");
                Sandbox strict = sandbox("{'allowUnsandboxedCommands': false}")) {
            assertThat(lenient.confines("ls", true)).isFalse();
            assertThat(strict.confines("ls", true)).isTrue();
            assertThat(lenient.confines("docker ps", false)).isFalse();
            assertThat(List.of("dockerd", "docker ps; ls", "docker $(ls)"))
                    .allMatch(text -> lenient.confines(text, false));
        }
    }

    @Test
    void evenADaemonEndsWithItsCommand() throws Exception {
        String daemon = "mkfifo up; (setsid flock lock sh -c 'echo > up; sleep 300' &); read < up; rm up; ";
        try (ShellSession session = open("{}")) {
            assertThat(session.bash(daemon + "flock -n lock true").text()).isEqualTo("Exit code 1");
            assertThat(session.bash(command(daemon + "sleep 300").put("timeout", 500))
                            .text())
                    .contains("timed out");
            assertThat(session.bash("flock -w 10 lock echo free").text()).isEqualTo("free");
        }
    }

    private ShellSession open(String settings, String... deny) {
        return new ShellSession(workspace, sandbox(settings, deny));
    }

    private Sandbox sandbox(String json, String... deny) {
        String text = "{\"sandbox\": " + json.replace('\'', '"') + "}";
        Settings settings = Settings.load(
                workspace,
                new SettingsOptions(
                        Set.of(), List.of("{\"sandbox\": {\"enabled\": true}}", text), List.of(), Trust.TRUSTED));
        PermissionOptions rules = new PermissionOptions(null, List.of(), List.of(), List.of(deny), List.of());
        Permissions permissions = new Permissions(workspace, settings, rules, path -> false);
        return Sandbox.open(workspace, settings, permissions, warnings::add);
    }
}

package dev.gyre.internal.sandbox;

import dev.gyre.error.GyreException;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.process.Completion;
import dev.gyre.internal.process.Launch;
import dev.gyre.internal.process.Processes;
import dev.gyre.internal.process.Programs;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.support.Texts;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The sandbox of Linux: new namespaces for each command, and one private {@code /tmp} for the conversation. */
final class Bubblewrap implements Sandbox {
    private static final System.Logger LOG = System.getLogger(Bubblewrap.class.getName());
    private static final Duration PROBE_LIMIT = Duration.ofSeconds(20);
    private static final int PROBE_BYTES = 4_096;

    /** The namespace's first process. When it exits, the kernel kills all that the command left running. */
    private static final List<String> INIT = List.of("--as-pid-1", "--", "/bin/sh", "-c", "\"$@\"; exit $?", "sh");

    private final Path program;
    private final Path ownFolder;
    private final SandboxSettings settings;
    private final Permissions permissions;

    private Bubblewrap(Path program, Path ownFolder, SandboxSettings settings, Permissions permissions) {
        this.program = program;
        this.ownFolder = ownFolder;
        this.settings = settings;
        this.permissions = permissions;
    }

    /** Tries the sandbox once, since many containers have the program but forbid what it does. */
    static Sandbox open(Workspace workspace, SandboxSettings settings, Permissions permissions) {
        Path program = Programs.findSystem("bwrap", workspace.environment())
                .orElseThrow(() -> unavailable("it needs Linux and bubblewrap (apt install bubblewrap)"));
        Bubblewrap sandbox;
        try {
            Path ownFolder = Files.createTempDirectory("gyre-sandbox").toRealPath();
            sandbox = new Bubblewrap(program, ownFolder, settings, permissions);
        } catch (IOException e) {
            throw unavailable(Texts.describe(e));
        }
        try {
            sandbox.probe();
            return sandbox;
        } catch (RuntimeException e) {
            sandbox.close();
            throw e;
        }
    }

    @Override
    public boolean confines(String command, boolean askedToLeave) {
        return !(askedToLeave && settings.mayLeave()) && !settings.excludes(command);
    }

    @Override
    public Confinement confine(Launch launch) {
        Mounts mounts = new Mounts(settings, permissions, ownFolder);
        Placeholders placeholders = new Placeholders();
        try {
            for (Path path : mounts.guarded()) {
                placeholders.hold(path);
            }
            for (Path link : mounts.guardedLinks()) {
                placeholders.holdLink(link);
            }
            return new Confinement(wrap(launch, mounts.options()), placeholders::release);
        } catch (IOException | RuntimeException e) {
            placeholders.release();
            throw new GyreException("The sandbox cannot be set up, so nothing ran. " + Texts.describe(e), e);
        }
    }

    @Override
    public void close() {
        try {
            PrivateFiles.deleteTree(ownFolder);
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "The sandbox's temporary folder stays", e);
        }
    }

    private void probe() {
        try (Processes processes = new Processes()) {
            Files.createDirectory(ownFolder.resolve("tmp"));
            Launch launch = wrap(new Launch(List.of("/bin/sh", "-c", ":"), Path.of("/"), Map.of()), List.of());
            Completion done = processes.run(launch, new byte[0], PROBE_LIMIT, PROBE_BYTES);
            if (!done.succeeded()) {
                throw unavailable(
                        done.timedOut() ? "bwrap did not answer" : done.stderr().strip());
            }
        } catch (IOException e) {
            throw unavailable(Texts.describe(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable("its check was interrupted");
        }
    }

    private Launch wrap(Launch launch, List<String> mounts) throws IOException {
        List<String> command = new ArrayList<>();
        if (settings.allowsUnixSockets()) {
            command.add(program.toString());
        } else {
            // Java cannot pass a descriptor to a child, so a shell opens the filter.
            command.addAll(List.of(
                    "/bin/sh", "-c", "exec \"$@\" 9<\"$0\"", socketFilter().toString()));
            command.addAll(List.of(program.toString(), "--seccomp", "9"));
        }
        command.addAll(List.of("--unshare-all", "--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev"));
        if (settings.allowsNetwork()) {
            command.add("--share-net");
        }
        if (!settings.keepsHostProc()) {
            command.addAll(List.of("--proc", "/proc"));
        }
        command.addAll(List.of("--bind", ownFolder.resolve("tmp").toString(), "/tmp"));
        command.addAll(mounts);
        command.addAll(INIT);
        command.addAll(launch.command());

        Map<String, String> environment = new HashMap<>(launch.environment());
        settings.hiddenVariables().forEach(environment::remove);
        environment.put("TMPDIR", "/tmp");
        return new Launch(command, launch.folder(), environment);
    }

    private Path socketFilter() throws IOException {
        Path file = ownFolder.resolve("sockets.bpf");
        return Files.exists(file) ? file : Files.write(file, SocketFilter.program());
    }

    private static GyreException unavailable(String why) {
        return new GyreException("The sandbox was asked for but is not available: " + why + ".");
    }
}

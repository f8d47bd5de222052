package dev.gyre.internal.process;

import dev.gyre.error.GyreException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds executables. Relative entries of a search path are skipped, so that a project cannot supply its own. */
public final class Programs {
    private static final String SYSTEM_PATH = "/usr/bin:/bin:/usr/local/bin";

    private Programs() {}

    /** Looks along the environment's {@code PATH}, and then in the system's folders. */
    public static Optional<Path> find(String name, Map<String, String> environment) {
        return search(name, environment.getOrDefault("PATH", "") + ":" + SYSTEM_PATH);
    }

    /** Looks in the system's folders first. For programs that Gyre's own guarantees rest on. */
    public static Optional<Path> findSystem(String name, Map<String, String> environment) {
        return search(name, SYSTEM_PATH + ":" + environment.getOrDefault("PATH", ""));
    }

    /** Returns a command that runs {@code command} as the leader of a new session, under the same process id. */
    static List<String> inNewSession(List<String> command, Map<String, String> environment) {
        List<String> whole = new ArrayList<>();
        Optional<Path> setsid = findSystem("setsid", environment);
        if (setsid.isPresent()) {
            whole.add(setsid.get().toString());
        } else {
            Path perl = findSystem("perl", environment)
                    .orElseThrow(() -> new GyreException("Starting a process needs setsid or perl. Install either."));
            String script = "POSIX::setsid(); exec {$ARGV[0]} @ARGV or die qq($ARGV[0]: $!\\n)";
            whole.addAll(List.of(perl.toString(), "-MPOSIX=setsid", "-e", script, "--"));
        }
        whole.addAll(command);
        return whole;
    }

    private static Optional<Path> search(String name, String folders) {
        for (String folder : folders.split(":", -1)) {
            if (folder.startsWith("/")) {
                File file = new File(folder, name);
                if (file.isFile() && file.canExecute()) {
                    return Optional.of(file.toPath());
                }
            }
        }
        return Optional.empty();
    }
}

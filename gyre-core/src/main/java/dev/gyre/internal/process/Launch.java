package dev.gyre.internal.process;

import dev.gyre.error.GyreException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What to start.
 *
 * @param command the program, found along the environment's {@code PATH}, and its arguments
 * @param environment all of the child's variables; see {@link ChildEnvironment}
 */
public record Launch(List<String> command, Path folder, Map<String, String> environment) {
    /** Returns the launch of a command line, run by bash, or by {@code /bin/sh} where there is no bash. */
    public static Launch ofShell(String commandLine, Path folder, Map<String, String> environment) {
        List<String> command = Programs.find("bash", environment)
                .map(bash -> List.of(bash.toString(), "--norc", "-c", commandLine))
                .orElseGet(() -> List.of("/bin/sh", "-c", commandLine));
        return new Launch(command, folder, environment);
    }

    /** Starts the command as the leader of a new session, which also leaves it without a terminal. */
    Process start() {
        ProcessBuilder builder =
                new ProcessBuilder(Programs.inNewSession(command, environment)).directory(folder.toFile());
        // Variables that are inherited unchanged keep their bytes, even those that the JVM cannot decode.
        Map<String, String> variables = builder.environment();
        variables.keySet().retainAll(environment.keySet());
        try {
            for (Map.Entry<String, String> variable : environment.entrySet()) {
                if (!variable.getValue().equals(variables.get(variable.getKey()))) {
                    variables.put(variable.getKey(), variable.getValue());
                }
            }
            return builder.start();
        } catch (IOException | IllegalArgumentException e) {
            throw new GyreException("Cannot start a process in " + folder + ": " + e.getMessage(), e);
        }
    }

    @Override
    public String toString() {
        return "Launch" + command; // the environment may hold secrets
    }
}

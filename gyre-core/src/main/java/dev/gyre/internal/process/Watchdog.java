package dev.gyre.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.error.GyreException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Ends process sessions: on request, and all of them when the JVM dies. There is one for the JVM.
 *
 * <p>The work is done by a small shell script in a session of its own, which reads orders from a pipe. The kernel
 * closes that pipe however the JVM ends, and the script then kills every session that it still watches. It also sends
 * the signals that Java cannot: those to a process group.
 *
 * <p>A session is named by its leader's process id, which the system may reuse once the session is empty. So a sweep,
 * which runs only while there are sessions, forgets the empty ones. Listing processes is slow, and one sweep does it
 * for all conversations.
 *
 * <p>The script too runs only while there are sessions to keep. A JVM with a live child takes 300 ms longer to exit.
 */
final class Watchdog {
    static final Watchdog INSTANCE = new Watchdog();

    private static final System.Logger LOG = System.getLogger(Watchdog.class.getName());
    private static final long SWEEP_MILLIS = 2_000;
    private static final long PAUSE_MILLIS = 50;

    /** The {@code ps} of macOS has no session column. Where there is no {@code ps} at all, groups still work. */
    private static final String SCRIPT = """
            trap '' HUP INT TERM PIPE
            exec 2>/dev/null
            table() {
              ps -A -o pid= -o ppid= -o pgid= -o stat= -o sid= || ps -A -o pid= -o ppid= -o pgid= -o stat=
            }
            given='BEGIN { for (n = split(list, ids, " "); n > 0; n--) given[ids[n]] }'
            signal() {
              name=$1; shift
              for id do kill -s "$name" -- "-$id"; done
            }
            end() {
              [ $# -gt 0 ] || return
              signal STOP "$@"
              kill -s KILL $(table | awk -v list="$*" "$given"'
                { parent[$1] = $2; if ($3 in given || $5 in given) doomed[$1] }
                END {
                  do {
                    more = 0
                    for (p in parent) if (!(p in doomed) && parent[p] in doomed) { doomed[p]; more = 1 }
                  } while (more)
                  for (p in doomed) print p
                }')
              signal KILL "$@"
            }
            occupied() {
              table | awk -v list="$*" "$given"'
                $4 !~ /^Z/ { if ($3 in given) printf "%s ", $3; else if ($5 in given) printf "%s ", $5 }
                END { exit NR == 0 }' || for id do kill -s 0 -- "-$id" && printf '%s ' "$id"; done
              echo
            }
            while read -r order arguments; do
              case $order in
                watch) for id in $arguments; do eval "session_$id=1"; done ;;
                forget) for id in $arguments; do unset "session_$id"; done ;;
                signal | end | occupied) $order $arguments ;;
              esac
            done
            end $(set | sed -n 's/^session_\\([0-9]*\\)=.*/\\1/p') &
            """;

    private final ReentrantLock lock = new ReentrantLock();
    private final Semaphore urgent = new Semaphore(0);
    private final Map<Long, ChildProcess> sessions = new HashMap<>();
    private final Set<ChildProcess> doomed = new HashSet<>();
    private @Nullable Process script;
    private boolean sweeping;

    private Watchdog() {}

    /** From its return on, the child's session cannot outlive the JVM. */
    void watch(ChildProcess child) {
        lock.lock();
        try {
            send("watch", Long.toString(child.pid()));
            ChildProcess earlier = sessions.put(child.pid(), child);
            if (earlier != null) {
                doomed.remove(earlier);
                earlier.forget();
            }
            if (!sweeping) {
                PipeThreads.EXECUTOR.execute(this::sweepWhileNeeded);
                sweeping = true;
            }
        } finally {
            lock.unlock();
        }
    }

    /** Signals the child's process group, unless that is known to be gone. Returns whether it was still watched. */
    boolean signal(ChildProcess child, String signal) {
        lock.lock();
        try {
            if (!child.equals(sessions.get(child.pid()))) {
                return false;
            }
            send("signal", signal, Long.toString(child.pid()));
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Halts the child's process group now, and has the next sweep, which starts at once, kill its whole session. */
    void end(ChildProcess child) {
        lock.lock();
        try {
            // Without a leader, the caller could not list the descendants. Stopped parents keep the trail to them.
            if (signal(child, child.isAlive() ? "KILL" : "STOP")) {
                doomed.add(child);
                retireIfDone();
                urgent.release();
            }
        } finally {
            lock.unlock();
        }
    }

    private void sweepWhileNeeded() {
        do {
            try {
                if (urgent.tryAcquire(SWEEP_MILLIS, TimeUnit.MILLISECONDS)) {
                    urgent.drainPermits();
                }
                sweep();
                Thread.sleep(PAUSE_MILLIS);
            } catch (IOException | InterruptedException | GyreException e) {
                LOG.log(System.Logger.Level.WARNING, "A sweep of child processes failed; the next one will retry", e);
            }
        } while (keepSweeping());
    }

    private boolean keepSweeping() {
        lock.lock();
        try {
            sweeping = !sessions.isEmpty();
            return sweeping;
        } finally {
            lock.unlock();
        }
    }

    private void sweep() throws IOException {
        List<ChildProcess> leaderless;
        Process asked;
        lock.lock();
        try {
            if (!doomed.isEmpty()) {
                send("end", ids(doomed));
                forget(List.copyOf(doomed));
            }
            leaderless =
                    sessions.values().stream().filter(child -> !child.isAlive()).toList();
            if (leaderless.isEmpty()) {
                return;
            }
            asked = send("occupied", ids(leaderless));
        } finally {
            lock.unlock();
        }
        String answer = asked.inputReader(UTF_8).readLine();
        if (answer != null) {
            Set<String> occupied = new HashSet<>(List.of(answer.split(" ", -1)));
            forget(leaderless.stream()
                    .filter(child -> !occupied.contains(Long.toString(child.pid())))
                    .toList());
        }
    }

    private void forget(List<ChildProcess> children) {
        lock.lock();
        try {
            List<ChildProcess> removed = new ArrayList<>();
            for (ChildProcess child : children) {
                if (sessions.remove(child.pid(), child)) {
                    removed.add(child);
                }
                doomed.remove(child);
                child.forget();
            }
            if (!removed.isEmpty()) {
                send("forget", ids(removed));
                retireIfDone();
            }
        } finally {
            lock.unlock();
        }
    }

    /** If no session is to live on, closes the script's pipe, on which it kills the rest and exits. */
    private void retireIfDone() {
        if (script == null || doomed.size() < sessions.size()) {
            return;
        }
        try {
            script.getOutputStream().close();
        } catch (IOException e) {
            return; // it was killed, and the next order starts another
        }
        script = null;
        doomed.forEach(ChildProcess::forget);
        doomed.clear();
        sessions.clear();
    }

    /** Gives an order, to a new script if there is none yet or somebody has killed it. Returns the script. */
    private Process send(String... order) {
        String line = String.join(" ", order);
        if (script != null && write(script, line)) {
            return script;
        }
        Map<String, String> path =
                Map.of("PATH", "/usr/bin:/bin:" + System.getenv().getOrDefault("PATH", "/sbin"));
        Process started = new Launch(List.of("/bin/sh", "-c", SCRIPT, "gyre-watchdog"), Path.of("/"), path).start();
        if (!write(started, "watch " + ids(sessions.values())) || !write(started, line)) {
            throw new GyreException("Cannot start the watchdog that ends child processes with the JVM.");
        }
        script = started;
        return started;
    }

    private static boolean write(Process script, String line) {
        try {
            OutputStream orders = script.getOutputStream();
            orders.write(line.getBytes(UTF_8));
            orders.write('\n');
            orders.flush();
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static String ids(Collection<ChildProcess> children) {
        StringJoiner ids = new StringJoiner(" ");
        for (ChildProcess child : children) {
            ids.add(Long.toString(child.pid()));
        }
        return ids.toString();
    }
}

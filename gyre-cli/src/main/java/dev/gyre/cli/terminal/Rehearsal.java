package dev.gyre.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.Gyre;
import dev.gyre.cli.flag.EngineFlags;
import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.ScriptedModel;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Plays a short conversation on a pseudo-terminal that nobody sees, so that the JVM's start-up cache has its classes. */
public final class Rehearsal {
    private static final String KEYS = "/mo\t\025@\177\033[Z\033[200~Say hello\033[201~\033[D\r/exit\r";
    private static final String ANSWER = """
            # Hello

            - **One** and `two`

            | a | b |
            |---|---|
            | 1 | 2 |

            ```java
            int one = 1;
            ```
            """;

    private Rehearsal() {}

    /** Works in the folder and in the environment's home, which should be temporary, and returns the exit code. */
    public static int run(Path folder, Map<String, String> variables, PrintStream err) throws IOException {
        try (ScriptedModel model = ScriptedModel.start();
                PipedOutputStream keyboard = new PipedOutputStream()) {
            model.reply(
                    Answer.of(Part.thinking("A greeting."), Part.call("Glob", "pattern", "*")), Answer.text(ANSWER));
            Map<String, String> environment = new HashMap<>(variables);
            environment.putAll(model.environment());
            environment.put("TERM", "xterm");
            PrintStream discarded = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
            Invocation unseen =
                    new Invocation(folder, environment, new PipedInputStream(keyboard), discarded, err, false);
            keyboard.write(KEYS.getBytes(UTF_8));
            boolean unused = TerminalMode.isPossible();
            Flags flags = Flags.parse(Flag.NO_TRUST_PROJECT.toString());
            try (Gyre gyre = unseen.gyre()) {
                return new TerminalMode(gyre, flags, unseen).run(EngineFlags.builder(gyre, flags, unseen));
            }
        }
    }
}

package dev.gyre.internal.undo;

import dev.gyre.extension.Advice;
import java.util.regex.Pattern;

/** Asks the model to end its commit messages with a set text, and sends back a commit command that lacks it. */
final class CommitTrailer {
    /** {@code git commit} at the start of a command, after any variables and git's own options. */
    private static final Pattern COMMIT = Pattern.compile(
            "(?:^|[;&|(\\n])[ \\t]*+(?:\\w++=\\S*+ ++)*+git(?: ++(?:-[cC] ++\\S++|--\\S++))*+ ++commit(?![\\w-])");

    private CommitTrailer() {}

    static String instructions(String trailer) {
        return "End the message of every git commit that you make with this text, after a blank line. Write it out in the commit command itself.\n\n"
                + trailer;
    }

    static Advice check(String command, String trailer) {
        if (!COMMIT.matcher(command).find()
                || trailer.lines().map(String::strip).allMatch(command::contains)) {
            return Advice.NONE;
        }
        return Advice.of(
                Advice.Ruling.FAIL,
                "The command was not run, as its commit lacks the project's trailer. " + instructions(trailer));
    }
}

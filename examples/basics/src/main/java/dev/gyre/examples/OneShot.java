package dev.gyre.examples;

import dev.gyre.Gyre;
import dev.gyre.event.Result;
import java.nio.file.Path;

/** Answers the question in its arguments. With no rule and nobody to ask, the agent can only read. */
public final class OneShot {
    private OneShot() {}

    public static void main(String[] args) {
        Result result;
        try (Gyre gyre = Gyre.create()) {
            result = gyre.engine(Path.of(".")).ask(String.join(" ", args));
        }
        if (result.isError()) {
            result.errors().forEach(System.err::println);
            System.exit(1);
        }
        System.out.println(result.text());
    }
}

package dev.gyre.examples;

import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import java.nio.file.Path;

/** The README's example: follows one turn step by step, and then asks a second question. */
public final class Quickstart {
    private Quickstart() {}

    public static void main(String[] args) {
        try (Gyre gyre = Gyre.create();
                QueryEngine engine =
                        gyre.engine(Path.of(".")).allow("Edit", "Bash(mvn *)").open()) {
            for (Event event : engine.submitMessage("Fix the failing test")) {
                if (event instanceof Event.ToolSummary step) {
                    System.out.println(step.summary());
                }
            }
            Result result = engine.submitMessage("Now explain the fix").result();
            System.out.println(result.isError() ? result.errors() : result.text());
        }
    }
}

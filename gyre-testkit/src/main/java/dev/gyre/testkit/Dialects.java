package dev.gyre.testkit;

import java.util.List;

/** The APIs that the server speaks. */
final class Dialects {
    private Dialects() {}

    /** Returns a new instance of each dialect. The first also words the errors for paths that none serves. */
    static List<Dialect> create() {
        return List.of(new MessagesDialect());
    }
}

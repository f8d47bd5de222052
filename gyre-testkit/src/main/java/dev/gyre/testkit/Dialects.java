package dev.gyre.testkit;

import java.util.ArrayList;
import java.util.List;

/** The APIs that the server speaks. */
final class Dialects {
    private Dialects() {}

    /** Returns a new instance of each dialect. The first also words the errors for paths that none serves. */
    static List<Dialect> create() {
        List<Dialect> dialects = new ArrayList<>(
                List.of(new MessagesDialect(), new ResponsesDialect(), new BedrockDialect(), new VertexDialect()));
        for (ChatServer server : ChatServer.values()) {
            dialects.add(new ChatDialect(server));
        }
        return List.copyOf(dialects);
    }
}

package dev.gyre.internal.settings;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The settings from one place.
 *
 * @param file null for JSON that was given as text
 * @param json shared, so not to be changed
 */
public record Layer(Source source, @Nullable Path file, ObjectNode json) {
    /** The kinds of place, from the weakest to the strongest. */
    public enum Source {
        USER,
        PROJECT,
        LOCAL,
        COMMAND_LINE,
        MANAGED;

        /** Whether the file lies in the project, and so may have come with it. */
        public boolean needsTrust() {
            return this == PROJECT || this == LOCAL;
        }
    }

    /** Names the place for a person. */
    public String name() {
        if (file != null) {
            return file.toString();
        }
        return source == Source.MANAGED ? "--managed-settings" : "--settings";
    }

    Layer with(ObjectNode content) {
        return new Layer(source, file, content);
    }
}

package dev.gyre.internal.model.anthropic;

import dev.gyre.workspace.Workspace;

/**
 * A cloud that serves Claude, found with {@link java.util.ServiceLoader} when a model's name asks for it. An
 * implementation must load its vendor's libraries no sooner than the first request.
 */
public interface Platform {

    /** Returns what comes before the slash in the names of its models. */
    String name();

    /** Returns the platform's usual id for a model that Anthropic calls {@code id}. Its own ids stay as they are. */
    default String modelId(String id) {
        return id;
    }

    /** Says how to reach a model, without using the network. */
    Hosting host(String modelId, Workspace workspace);
}

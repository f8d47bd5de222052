package dev.gyre.tool;

import java.net.URI;
import java.nio.file.Path;

/** What a call would touch. Permission rules judge this, so one rule holds for every tool with the same effect. */
public sealed interface Access {
    /** Touches nothing outside the conversation, or only reads what its author vouches for. */
    Access HARMLESS = new Harmless();

    /** May do anything. Rules can only name the tool. */
    Access UNKNOWN = new Unknown();

    /** Needs a person's answer in every mode, so no allow rule covers it. */
    Access INTERACTION = new Interaction();

    /** See {@link #HARMLESS}. */
    record Harmless() implements Access {}

    /** See {@link #UNKNOWN}. */
    record Unknown() implements Access {}

    /** See {@link #INTERACTION}. */
    record Interaction() implements Access {}

    /** Reads a file, or searches a folder. The path is absolute, with links and {@code ..} still in it. */
    record Read(Path path) implements Access {}

    /** Creates or changes a file. The path is absolute, with links and {@code ..} still in it. */
    record Write(Path path) implements Access {}

    /**
     * Runs a shell command, starting in {@code folder}.
     *
     * @param sandboxed whether it will run confined
     * @param background whether it goes on after the call has returned
     */
    record Command(String command, Path folder, boolean sandboxed, boolean background) implements Access {}

    /** Fetches an address. */
    record Fetch(URI address) implements Access {}

    /**
     * Hands over to something that rules can name, such as a subagent or a skill, whose own calls are judged in turn.
     *
     * @param parallel whether it may run beside others of its kind
     */
    record Delegation(String subject, boolean parallel) implements Access {}
}

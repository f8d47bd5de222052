package dev.gyre.internal.mcp.config;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One server of a configuration.
 *
 * @param timeout how long a call may stay silent, if the entry says
 * @param written the entry before its variables were expanded
 * @param warnings what is odd about the entry
 */
public record Definition(
        String name,
        Scope scope,
        Address address,
        @Nullable Duration timeout,
        JsonNode written,
        List<String> warnings) {

    /** Returns whether both would start the same server. */
    public boolean sameServerAs(Definition other) {
        return address.equals(other.address) && Objects.equals(timeout, other.timeout);
    }

    /** Returns this server as one that fails for the given reason, and is never started. */
    public Definition refused(String reason) {
        return new Definition(name, scope, new Address.Unusable(reason), timeout, written, warnings);
    }

    @Override
    public String toString() {
        return "Definition[" + name + "]"; // the entry may hold secrets
    }
}

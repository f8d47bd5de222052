package dev.gyre.internal.model.catalogue;

import dev.gyre.error.GyreException;
import java.util.Locale;

/**
 * A model's name in its two parts.
 *
 * @param id what the provider calls the model; it may have slashes of its own
 */
public record ModelName(String provider, String id) {

    public static ModelName parse(String name) {
        if (name.startsWith("arn:")) {
            return new ModelName("bedrock", name); // its slash does not end a provider's name
        }
        int slash = name.indexOf('/');
        ModelName parsed = slash < 0
                ? new ModelName(Provider.ANTHROPIC.name(), name)
                : new ModelName(name.substring(0, slash).toLowerCase(Locale.ROOT), name.substring(slash + 1));
        if (parsed.id.isBlank()) {
            throw new GyreException("The model '" + name + "' has no name. `gyre models` lists the known ones.");
        }
        return parsed;
    }

    /** Returns the name as users write it: with its provider, unless that is Anthropic. */
    @Override
    public String toString() {
        return provider.equals(Provider.ANTHROPIC.name()) && !id.contains("/") ? id : provider + "/" + id;
    }
}

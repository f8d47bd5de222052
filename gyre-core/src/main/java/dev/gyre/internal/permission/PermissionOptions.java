package dev.gyre.internal.permission;

import dev.gyre.permission.PermissionMode;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The permissions that flags or the API give, on top of those in the settings.
 *
 * @param mode null for the settings' {@code defaultMode}
 * @param directories more folders that count as the project
 */
public record PermissionOptions(
        @Nullable PermissionMode mode,
        List<String> allow,
        List<String> ask,
        List<String> deny,
        List<Path> directories) {
    public PermissionOptions {
        allow = List.copyOf(allow);
        ask = List.copyOf(ask);
        deny = List.copyOf(deny);
        directories = List.copyOf(directories);
    }
}

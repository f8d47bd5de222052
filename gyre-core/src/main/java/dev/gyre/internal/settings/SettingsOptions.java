package dev.gyre.internal.settings;

import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import java.util.List;
import java.util.Set;

/**
 * Which settings a conversation reads.
 *
 * @param extra JSON texts or paths, as {@code --settings} gives them; a later one wins
 * @param managed JSON texts or paths that count as an administrator's, below the machine's own managed files
 */
public record SettingsOptions(Set<SettingSource> sources, List<String> extra, List<String> managed, Trust trust) {
    public SettingsOptions {
        sources = Set.copyOf(sources);
        extra = List.copyOf(extra);
        managed = List.copyOf(managed);
    }

    /** Returns the options of a command line that gives no settings of its own. */
    public static SettingsOptions allFiles(Trust trust) {
        return new SettingsOptions(Set.of(SettingSource.values()), List.of(), List.of(), trust);
    }
}

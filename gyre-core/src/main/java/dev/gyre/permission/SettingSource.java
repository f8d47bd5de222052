package dev.gyre.permission;

/** The settings files that an engine may read. Each also brings that level's instructions, commands and agents. */
public enum SettingSource {
    USER,
    PROJECT,
    LOCAL
}

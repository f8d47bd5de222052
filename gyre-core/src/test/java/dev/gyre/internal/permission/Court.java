package dev.gyre.internal.permission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.internal.settings.Sandpit;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Lists;
import dev.gyre.permission.Behavior;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.Trust;
import dev.gyre.tool.Access;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Builds permissions from short lists of rules, and puts calls to them. */
record Court(Sandpit pit, Permissions permissions) {
    static Court of(Sandpit pit, PermissionMode mode, String allow, String ask, String deny) {
        return of(
                pit,
                pit.settings(Trust.UNTRUSTED),
                new PermissionOptions(mode, Lists.ofRules(allow), Lists.ofRules(ask), Lists.ofRules(deny), List.of()));
    }

    static Court of(Sandpit pit, String allow, String deny) {
        return of(pit, PermissionMode.DEFAULT, allow, "", deny);
    }

    static Court of(Sandpit pit, Settings settings) {
        return of(pit, settings, new PermissionOptions(null, List.of(), List.of(), List.of(), List.of()));
    }

    private static Court of(Sandpit pit, Settings settings, PermissionOptions options) {
        Path spill = pit.workspace.gyreHome().resolve("spill");
        return new Court(pit, new Permissions(pit.workspace, settings, options, path -> path.startsWith(spill)));
    }

    Verdict bash(String command) {
        return judge("Bash", new Access.Command(command, pit.project, false, false));
    }

    Verdict read(String path) {
        return judge("Read", new Access.Read(pit.workspace.resolve(path)));
    }

    Verdict write(String path) {
        return judge("Write", new Access.Write(pit.workspace.resolve(path)));
    }

    Verdict judge(String tool, Access access) {
        return permissions.judge(tool, Json.object(), access);
    }

    void commands(Behavior expected, String... commands) {
        expect(expected, this::bash, commands);
    }

    void reads(Behavior expected, String... paths) {
        expect(expected, this::read, paths);
    }

    void writes(Behavior expected, String... paths) {
        expect(expected, this::write, paths);
    }

    static void expect(Behavior expected, Function<String, Verdict> judge, String... calls) {
        assertThat(Stream.of(calls)
                        .filter(call -> judge.apply(call).behavior() != expected)
                        .map(call -> call + " => " + judge.apply(call)))
                .as("calls that did not get " + expected)
                .isEmpty();
    }
}

package dev.gyre.internal.command;

import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import dev.gyre.extension.Command;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.support.Lists;
import dev.gyre.internal.support.Names;
import dev.gyre.permission.Behavior;
import dev.gyre.permission.PermissionUpdate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** {@code /permissions}: lists the rules, or adds some. */
final class PermissionsCommand {
    private static final String SAVE = "--save";

    private PermissionsCommand() {}

    static Command of(CommandHost host) {
        return BuiltInCommands.local(
                "permissions",
                "List the rules, or add some; " + SAVE + " keeps them for this project",
                "[allow|ask|deny RULE...]",
                false,
                arguments -> arguments.isBlank()
                        ? list(host.scope().permissions())
                        : add(host.scope().permissions(), new ArrayList<>(Lists.ofRules(arguments))));
    }

    private static String list(Permissions permissions) {
        StringJoiner text = new StringJoiner("\n");
        text.add("Mode: " + permissions.mode().id());
        text.add("Folders: "
                + permissions.directories().stream().map(Path::toString).collect(joining(", ")));
        permissions
                .rules()
                .forEach(rule ->
                        text.add("%-6s %s  (%s)".formatted(Names.of(rule.behavior()), rule.text(), rule.source())));
        return permissions.rules().isEmpty() ? text.add("There are no rules.").toString() : text.toString();
    }

    private static String add(Permissions permissions, List<String> words) {
        boolean save = words.remove(SAVE);
        if (words.size() < 2) {
            throw new GyreException("Say what to add, as in: /permissions allow Bash(mvn *)");
        }
        Behavior behavior = Names.parse(Behavior.class, words.removeFirst(), "kind of rule");
        permissions.apply(new PermissionUpdate.Rules(
                PermissionUpdate.Change.ADD,
                behavior,
                words,
                save ? PermissionUpdate.Destination.LOCAL_SETTINGS : PermissionUpdate.Destination.SESSION));
        return "Added " + (save ? "to .gyre/settings.local.json: " : "until Gyre exits: ") + Names.of(behavior) + " "
                + String.join(", ", words);
    }
}

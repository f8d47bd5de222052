package dev.gyre.internal.settings;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns text into settings, and refuses what would otherwise be a guard that silently does nothing. */
final class SettingsText {
    private static final List<String> OBJECTS = List.of("/permissions", "/env", "/hooks", "/sandbox");
    private static final List<String> RULE_LISTS =
            List.of("/permissions/allow", "/permissions/ask", "/permissions/deny");
    private static final List<String> SERVER_LISTS = List.of("/allowedMcpServers", "/deniedMcpServers");
    private static final List<String> SWITCHES = List.of(
            "/permissions/blockReadsOutsideWorkingDirectories",
            "/permissions/blockWritesOutsideWorkingDirectories",
            "/permissions/denyInsteadOfPrompting",
            "/allowManagedMcpServersOnly",
            "/allowManagedPermissionRulesOnly",
            "/sandbox/enabled");

    private final String text;
    private final String name;
    private final ObjectNode json;

    private SettingsText(String text, String name) {
        this.text = text;
        this.name = name;
        this.json = JsonFiles.parse(text, name);
    }

    static ObjectNode parse(String text, String name) {
        return new SettingsText(text, name).checked();
    }

    private ObjectNode checked() {
        for (String pointer : OBJECTS) {
            expect(pointer, json.at(pointer).isObject(), "an object");
        }
        for (String pointer : SWITCHES) {
            expect(pointer, json.at(pointer).isBoolean(), "true or false");
        }
        for (String pointer : RULE_LISTS) {
            checkRules(pointer);
        }
        for (String pointer : SERVER_LISTS) {
            expect(pointer, json.at(pointer).isArray(), "a list");
        }
        strings("/permissions/additionalDirectories");
        expect("/apiKeyHelper", json.path("apiKeyHelper").isString(), "a string");
        checkMode("/permissions/defaultMode");
        return json;
    }

    private void checkRules(String pointer) {
        JsonNode rules = strings(pointer);
        for (int i = 0; i < rules.size(); i++) {
            try {
                RuleText.parse(rules.path(i).stringValue());
            } catch (GyreException e) {
                throw failure(pointer + "/" + i, Texts.describe(e));
            }
        }
    }

    private void checkMode(String pointer) {
        expect(pointer, json.at(pointer).isString(), "a string");
        if (json.at(pointer).isString()) {
            try {
                Settings.modeNamed(json.at(pointer).stringValue());
            } catch (GyreException e) {
                throw failure(pointer, Texts.describe(e));
            }
        }
    }

    private JsonNode strings(String pointer) {
        JsonNode list = json.at(pointer);
        expect(pointer, list.isArray(), "a list");
        for (int i = 0; i < list.size(); i++) {
            if (!list.path(i).isString()) {
                throw failure(pointer + "/" + i, key(pointer) + " may hold only strings.");
            }
        }
        return list;
    }

    private void expect(String pointer, boolean fits, String what) {
        if (!fits && !json.at(pointer).isMissingNode() && !json.at(pointer).isNull()) {
            throw failure(pointer, key(pointer) + " must be " + what + ".");
        }
    }

    private static String key(String pointer) {
        return pointer.substring(1).replace('/', '.');
    }

    private GyreException failure(String pointer, String message) {
        return new GyreException(name + ", line " + JsonFiles.lineOf(text, pointer) + ": " + message);
    }
}

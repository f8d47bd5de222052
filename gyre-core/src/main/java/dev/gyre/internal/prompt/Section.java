package dev.gyre.internal.prompt;

import static java.util.stream.Collectors.joining;

import dev.gyre.internal.support.Json;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.node.JsonNodeFactory;

/** The text of one instruction file, named by its real path. */
record Section(Path file, String text) {
    /** Drops empty sections, and copies such as an AGENTS.md that repeats CLAUDE.md. */
    static List<Section> distinct(List<Section> sections) {
        Set<String> texts = new HashSet<>();
        return sections.stream()
                .filter(section -> !section.text.isEmpty() && texts.add(section.text))
                .toList();
    }

    static String render(List<Section> sections) {
        return sections.stream()
                .map(section ->
                        "<instructions file=" + Json.write(JsonNodeFactory.instance.stringNode(section.file.toString()))
                                + ">\n" + section.text + "\n</instructions>")
                .collect(joining("\n"));
    }
}

package dev.gyre.internal.mcp.offer;

import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Lets the model load the definitions of tools that it knows only by name. */
final class ToolSearch implements Tool {
    /** About 2,000 tokens. Tools past it are counted, and found by keywords. */
    private static final int MAX_NAME_CHARS = 7_000;

    private static final int MAX_BY_KEYWORDS = 5;
    private static final int MAX_BY_NAME = 30;
    private static final int NAME_WEIGHT = 3;
    private static final String SCHEMA =
            "{\"type\":\"object\",\"properties\":{\"query\":{\"type\":\"string\"}},\"required\":[\"query\"]}";

    private final List<ToolSpec> tools;
    private final Function<List<String>, ToolOutput> loader;
    private final ToolSpec spec;

    /** The loader takes the names that were found. */
    ToolSearch(List<ToolSpec> tools, Function<List<String>, ToolOutput> loader) {
        this.tools = tools;
        this.loader = loader;
        this.spec = ToolSpec.of(
                "ToolSearch",
                "Loads MCP tools, which you must do before calling them. query is full tool names separated by commas, or keywords. "
                        + "Load all you need at once. A full name is the prefix and then the name:\n"
                        + listing(tools.stream().map(ToolSpec::name).toList()),
                SCHEMA);
    }

    /** Lists full names in few tokens: a line for each server, with an equal share of the room that is left. */
    static String listing(Collection<String> names) {
        Map<String, List<String>> byPrefix =
                names.stream().collect(Collectors.groupingBy(ToolSearch::prefixOf, TreeMap::new, Collectors.toList()));
        List<String> lines = new ArrayList<>();
        int room = MAX_NAME_CHARS;
        for (List<String> group : byPrefix.values().stream()
                .sorted(Comparator.comparingInt(List::size))
                .toList()) {
            lines.add(line(group, room / (byPrefix.size() - lines.size())));
            room -= lines.getLast().length();
        }
        return String.join("\n", lines);
    }

    private static String line(List<String> names, int room) {
        String prefix = prefixOf(names.getFirst());
        StringBuilder line = new StringBuilder(prefix).append(':');
        int shown = 0;
        for (; shown < names.size() && line.length() < room; shown++) {
            line.append(' ').append(names.get(shown).substring(prefix.length()));
        }
        return shown == names.size() ? line.toString() : line + " and " + (names.size() - shown) + " more";
    }

    private static String prefixOf(String name) {
        return name.substring(0, name.indexOf("__", "mcp__".length()) + 2);
    }

    @Override
    public ToolSpec spec() {
        return spec;
    }

    @Override
    public Action prepare(ObjectNode input, ToolContext context) {
        String query = new Input(input).text("query");
        return new Action(Access.HARMLESS, () -> {
            List<String> found = find(query);
            return found.isEmpty()
                    ? ToolOutput.error("No tool matches. Try its full name, or other keywords.")
                    : loader.apply(found);
        });
    }

    private List<String> find(String query) {
        Set<String> terms = Pattern.compile("[^\\p{L}\\p{N}_-]+")
                .splitAsStream(query.strip().replaceFirst("^select:", ""))
                .filter(term -> !term.isEmpty())
                .collect(Collectors.toSet());
        List<String> named = tools.stream()
                .map(ToolSpec::name)
                .filter(name -> terms.contains(name)
                        || terms.contains(name.substring(prefixOf(name).length())))
                .limit(MAX_BY_NAME)
                .toList();
        boolean onlyNames = named.size() >= terms.size() || terms.stream().allMatch(term -> term.startsWith("mcp__"));
        return onlyNames && !named.isEmpty()
                ? named
                : Stream.concat(named.stream(), bestMatches(terms)).distinct().toList();
    }

    private Stream<String> bestMatches(Set<String> terms) {
        List<String> words = terms.stream()
                .flatMap(term -> Stream.of(term.toLowerCase(Locale.ROOT).split("[_-]+", -1)))
                .filter(word -> word.length() > 1 && !word.equals("mcp"))
                .distinct()
                .toList();
        return tools.stream()
                .map(tool -> Map.entry(tool.name(), score(tool, words)))
                .filter(match -> match.getValue() > 0)
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(MAX_BY_KEYWORDS)
                .map(Map.Entry::getKey);
    }

    private static int score(ToolSpec tool, List<String> words) {
        String name = tool.name().toLowerCase(Locale.ROOT);
        String description = tool.description().toLowerCase(Locale.ROOT);
        return words.stream()
                .mapToInt(word -> (name.contains(word) ? NAME_WEIGHT : 0) + (description.contains(word) ? 1 : 0))
                .sum();
    }
}

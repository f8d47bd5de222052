package dev.gyre.internal.markdown;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Lists;
import dev.gyre.internal.support.Texts;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * A Markdown file, split into the YAML between its opening {@code ---} lines and the rest.
 *
 * <p>People write values that YAML refuses or misreads, such as {@code Use when: X} and {@code *.ts}. So each top-level
 * field is parsed by itself, and one that is not YAML is taken as written.
 */
public record FrontMatter(ObjectNode fields, String body) {
    private static final Pattern OPENING = Pattern.compile("\\s*---[ \\t]*\\n");
    private static final Pattern CLOSING = Pattern.compile("(?m)^---[ \\t]*(?:\\n|\\z)");
    private static final Pattern KEY = Pattern.compile("(?m)^[\"']?(\\w[\\w.-]*)[\"']?[ \\t]*:");
    private static final Pattern PLAIN_WORDS = Pattern.compile("\\p{L}[^\\n#]*");
    private static final Pattern READ_AS_ALIAS = Pattern.compile("(?m)(?:^[ \\t]*+(?:- +)?|[\\[,] *+)\\*");

    /** Splits a UTF-8 file, which may have a byte order mark and CRLF or CR line ends. */
    public static FrontMatter parse(byte[] file) {
        String text = Texts.ofFile(file).replace('\r', '\n');
        Matcher opening = OPENING.matcher(text);
        Matcher closing = CLOSING.matcher(text);
        if (!opening.lookingAt() || !closing.find(opening.end())) {
            return new FrontMatter(Json.object(), text);
        }
        // Text that is pasted from a web page may be indented, and have no-break spaces.
        String header =
                text.substring(opening.end(), closing.start())
                                .replace('\u00a0', ' ')
                                .stripTrailing()
                                .stripIndent() + "\n";
        ObjectNode fields = fieldsOf(header);
        boolean isProseBetweenRules = fields.isEmpty() && !header.isBlank();
        return new FrontMatter(fields, isProseBetweenRules ? text : text.substring(closing.end()));
    }

    /** Returns a field as text, if it is there and not blank. A list reads as it is written: {@code [a, b]}. */
    public Optional<String> text(String key) {
        JsonNode value = fields.path(key);
        String text = value.isArray()
                ? "[" + String.join(", ", list(key)) + "]"
                : value.asString("").strip();
        return value.isNull() || text.isEmpty() ? Optional.empty() : Optional.of(text);
    }

    /** Returns the items of a list, or of text split at the commas outside braces. */
    public List<String> list(String key) {
        return split(key, text -> Lists.ofGlobs(text, ","));
    }

    /** Returns the items of a list, or of text split as rules are: {@code Read Bash(git add *)}. */
    public List<String> words(String key) {
        return split(key, Lists::ofRules);
    }

    /** Returns a switch, written as true or false, yes or no, on or off, 1 or 0. Anything else is an error. */
    public boolean flag(String key, boolean whenAbsent) {
        String value = text(key).orElse(String.valueOf(whenAbsent));
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new GyreException(key + " must be true or false, not " + value);
        };
    }

    private List<String> split(String key, Function<String, List<String>> splitter) {
        JsonNode value = fields.path(key);
        List<String> items = value.isArray()
                ? Json.list(value, item -> item.asString(""))
                : splitter.apply(withoutSquareBrackets(text(key).orElse(""))).stream()
                        .map(FrontMatter::unquoted)
                        .toList();
        return items.stream().map(String::strip).filter(item -> !item.isEmpty()).toList();
    }

    private static String withoutSquareBrackets(String text) {
        return text.startsWith("[") && text.endsWith("]") ? text.substring(1, text.length() - 1) : text;
    }

    private static ObjectNode fieldsOf(String header) {
        ObjectNode fields = Json.object();
        Matcher key = KEY.matcher(header);
        boolean found = key.find();
        while (found) {
            String name = key.group(1);
            int start = key.end();
            found = key.find();
            fields.set(name, valueOf(header.substring(start, found ? key.start() : header.length())));
        }
        return fields;
    }

    private static JsonNode valueOf(String written) {
        String value = written.strip();
        boolean isQuotedOrBlock = !value.isEmpty() && "|>\"'".indexOf(value.charAt(0)) >= 0;
        boolean isOneLine = !written.stripTrailing().contains("\n");
        if ((isOneLine && PLAIN_WORDS.matcher(value).matches() && !isKeyword(value))
                || (!isQuotedOrBlock && READ_AS_ALIAS.matcher(value).find())) {
            return asWritten(value);
        }
        try {
            return Yaml.MAPPER.readTree("value: " + written).path("value");
        } catch (JacksonException notYaml) {
            return asWritten(value);
        }
    }

    private static boolean isKeyword(String value) {
        return value.equals("true") || value.equals("false") || value.equals("null");
    }

    private static JsonNode asWritten(String value) {
        List<String> lines = value.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        return lines.stream().allMatch(line -> line.startsWith("- "))
                ? Json.strings(
                        lines.stream().map(line -> unquoted(line.substring(2))).toList())
                : JsonNodeFactory.instance.stringNode(String.join(" ", lines));
    }

    private static String unquoted(String written) {
        return written.strip().replaceFirst("^([\"'])(.*)\\1$", "$2");
    }

    /** Holds the parser, so that files with only plain values never load it. */
    private static final class Yaml {
        static final YAMLMapper MAPPER = new YAMLMapper();
    }
}

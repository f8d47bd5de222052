package dev.gyre.cli.flag;

import static java.util.Objects.requireNonNull;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Lists;
import dev.gyre.permission.Decision;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * A parsed command line. Commons CLI parses it, and picocli only the subcommands: picocli's class files are too old for
 * the JVM's start-up cache, and loading them would take a third of a short run.
 */
public final class Flags {
    private static final Map<String, String> UNSUPPORTED = Map.of(
            "--plugin-dir", "Gyre has no plugins. Put commands, skills and agents under .claude/ or .gyre/.",
            "--session-mirror", "Gyre cannot mirror its journal to a host. Use a SessionStore from Java.",
            "--project-config-root", "Gyre reads the configuration of the folder that it works in.",
            "--resume-drops-turn", "Use --resume-session-at alone.");

    private static final int MAX_TYPOS = 2;

    private final Map<Flag, List<String>> values = new EnumMap<>(Flag.class);
    private final @Nullable String prompt;

    /** A command line that cannot be understood. */
    public static final class UsageException extends GyreException {
        public UsageException(String message) {
            super(message);
        }
    }

    private Flags(CommandLine parsed, Map<String, Flag> byName) {
        for (Option option : parsed.getOptions()) {
            Flag flag = requireNonNull(byName.get(option.getKey()));
            for (String value : option.getValuesList()) {
                // The parser takes an unknown flag for a value of the one before it.
                if (flag.arity() != Flag.Arity.ONE && value.startsWith(flag.arity() == Flag.Arity.MANY ? "-" : "--")) {
                    throw unknown(value);
                }
            }
            values.computeIfAbsent(flag, key -> new ArrayList<>()).addAll(option.getValuesList());
        }
        List<String> words = parsed.getArgList();
        if (words.size() > 1) {
            throw new UsageException("Unexpected argument '" + words.get(1) + "'. Put the whole prompt in quotes.");
        }
        prompt = words.isEmpty() ? null : words.getFirst();
    }

    public static Flags parse(String... args) {
        Options options = new Options();
        Map<String, Flag> byName = new HashMap<>();
        for (Flag flag : Flag.values()) {
            for (String name : flag.names()) {
                Option option = optionFor(name, flag.arity());
                options.addOption(option);
                byName.put(option.getKey(), flag);
            }
        }
        try {
            DefaultParser parser = DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get();
            return new Flags(parser.parse(options, args), byName);
        } catch (UnrecognizedOptionException e) {
            throw unknown(e.getOption());
        } catch (MissingArgumentException e) {
            throw new UsageException(byName.get(e.getOption().getKey()) + " needs a value. See gyre --help.");
        } catch (ParseException e) {
            throw new UsageException(e.getMessage() + ". See gyre --help.");
        }
    }

    public Optional<String> prompt() {
        return Optional.ofNullable(prompt);
    }

    public boolean has(Flag flag) {
        return values.containsKey(flag);
    }

    /** Returns all values of a flag that may be repeated. */
    public List<String> all(Flag flag) {
        return values.getOrDefault(flag, List.of());
    }

    /** Returns all values, split at commas, without blank ones. */
    public List<String> list(Flag flag) {
        return all(flag).stream()
                .flatMap(value -> Arrays.stream(value.split(",")))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Returns all values, split into permission rules or names of tools. */
    public String[] rules(Flag flag) {
        return all(flag).stream()
                .flatMap(value -> Lists.ofRules(value).stream())
                .toArray(String[]::new);
    }

    /** Returns the last value, which may be empty text. */
    public Optional<String> raw(Flag flag) {
        return all(flag).isEmpty() ? Optional.empty() : Optional.of(all(flag).getLast());
    }

    /** Returns the last value. Hosts pass empty text for one that is not set. */
    public Optional<String> text(Flag flag) {
        return raw(flag).filter(value -> !value.isEmpty());
    }

    /** Returns the value, which must be one of the choices, or else the first of them. */
    public String choice(Flag flag, String... choices) {
        String value = text(flag).orElse(choices[0]);
        if (!Arrays.asList(choices).contains(value)) {
            throw new UsageException(flag + " must be " + String.join(" or ", choices) + ", not '" + value + "'.");
        }
        return value;
    }

    /** Returns the last value as {@code parse} reads it. A value that it refuses is bad usage. */
    public <T> Optional<T> parsed(Flag flag, Function<String, T> parse) {
        return text(flag).map(value -> parseOrRefuse(value, parse));
    }

    /** Like {@link #parsed}, for each item of {@link #list}. */
    public <T> List<T> parsedList(Flag flag, Function<String, T> parse) {
        return list(flag).stream().map(item -> parseOrRefuse(item, parse)).toList();
    }

    public Optional<Integer> integer(Flag flag, int least) {
        return number(flag, "a whole number, at least " + least, Integer::valueOf, value -> value >= least);
    }

    public Optional<Double> amount(Flag flag) {
        return number(flag, "a number above 0", Double::valueOf, value -> value > 0 && Double.isFinite(value));
    }

    public Optional<ObjectNode> json(Flag flag) {
        return text(flag).map(value -> {
            try {
                if (Json.parse(value) instanceof ObjectNode object) {
                    return object;
                }
                throw new UsageException(flag + " must be a JSON object.");
            } catch (JacksonException e) {
                throw new UsageException(flag + " is not valid JSON: " + e.getOriginalMessage());
            }
        });
    }

    public String outputFormat() {
        return choice(Flag.OUTPUT_FORMAT, "text", "json", "stream-json");
    }

    /** Returns the answer to the approval that the resumed session waits on, if the flags give one. */
    public Optional<Decision> decision() {
        requireNotBoth(Flag.APPROVE, Flag.REJECT);
        if (has(Flag.REJECT)) {
            return Optional.of(Decision.deny(text(Flag.REJECT).orElse("The user said no.")));
        }
        return has(Flag.APPROVE) ? Optional.of(Decision.allow()) : Optional.empty();
    }

    /** Refuses two flags that contradict each other. */
    public void requireNotBoth(Flag one, Flag other) {
        if (has(one) && has(other)) {
            throw new UsageException(one + " and " + other + " cannot be used together.");
        }
    }

    private <N> Optional<N> number(Flag flag, String expected, Function<String, N> parse, Predicate<N> fits) {
        return text(flag).map(value -> {
            UsageException refusal = new UsageException(flag + " must be " + expected + ", not '" + value + "'.");
            try {
                return Optional.of(parse.apply(value)).filter(fits).orElseThrow(() -> refusal);
            } catch (NumberFormatException e) {
                throw refusal;
            }
        });
    }

    private static <T> T parseOrRefuse(String value, Function<String, T> parse) {
        try {
            return parse.apply(value);
        } catch (GyreException refused) {
            throw new UsageException(String.valueOf(refused.getMessage()));
        }
    }

    private static Option optionFor(String name, Flag.Arity arity) {
        Option.Builder option =
                name.startsWith("--") ? Option.builder().longOpt(name.substring(2)) : Option.builder(name.substring(1));
        return switch (arity) {
            case NONE -> option.get();
            case OPTIONAL -> option.optionalArg(true).get();
            case ONE -> option.hasArg().get();
            case MANY -> option.hasArgs().get();
        };
    }

    private static UsageException unknown(String argument) {
        String name = argument.split("=", 2)[0];
        if (UNSUPPORTED.containsKey(name)) {
            return new UsageException(name + " is not supported. " + UNSUPPORTED.get(name));
        } else if (name.contains(" ")) {
            return new UsageException("A prompt that starts with a dash goes after --.");
        }
        Stream<String> longNames =
                Stream.of(Flag.values()).flatMap(flag -> flag.names().stream()).filter(known -> known.startsWith("--"));
        return new UsageException("Unknown flag " + name + ". "
                + Spelling.closest(name, longNames, MAX_TYPOS)
                        .map(meant -> "Did you mean " + meant + "?")
                        .orElse("See gyre --help."));
    }
}

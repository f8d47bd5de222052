package dev.gyre.cli.flag;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** A parsed command line. The parser's model is built from {@link Flag}, as scanning annotations slows the start. */
public final class Flags {
    private static final Map<String, String> UNSUPPORTED = Map.of(
            "--plugin-dir", "Gyre has no plugins. Put commands, skills and agents under .claude/ or .gyre/.",
            "--session-mirror", "Gyre cannot mirror its journal to a host. Use a SessionStore from Java.");

    private final Map<Flag, List<String>> values = new EnumMap<>(Flag.class);
    private final @Nullable String prompt;

    /** A command line that cannot be understood. */
    public static final class UsageException extends GyreException {
        public UsageException(String message) {
            super(message);
        }
    }

    private Flags(ParseResult parsed) {
        for (Flag flag : Flag.values()) {
            OptionSpec option = parsed.matchedOption(flag.toString());
            if (option != null) {
                values.put(flag, List.copyOf(option.originalStringValues()));
            }
        }
        prompt = parsed.hasMatchedPositional(0)
                ? parsed.matchedPositional(0).originalStringValues().getFirst()
                : null;
    }

    public static Flags parse(String... args) {
        try {
            return new Flags(commandLine().parseArgs(args));
        } catch (UnmatchedArgumentException e) {
            throw new UsageException(explain(e));
        } catch (ParameterException e) {
            throw new UsageException(e.getMessage() + ". See gyre --help.");
        }
    }

    /** Returns a new parser, which can also print the help and make shell completion. */
    public static CommandLine commandLine() {
        CommandSpec spec = CommandSpec.create().name("gyre").interpolateVariables(false);
        for (Flag flag : Flag.values()) {
            spec.addOption(flag.toOption());
        }
        spec.addPositional(PositionalParamSpec.builder()
                .index("0")
                .arity("0..1")
                .type(String.class)
                .paramLabel("PROMPT")
                .description("What to do. Text on standard input is added to it.")
                .build());
        spec.parser().expandAtFiles(false).overwrittenOptionsAllowed(true).toggleBooleanFlags(false);
        return new CommandLine(spec);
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

    private static String explain(UnmatchedArgumentException e) {
        String argument = e.getUnmatched().getFirst();
        if (!e.isUnknownOption()) {
            return "Unexpected argument '" + argument + "'. Put the whole prompt in quotes.";
        }
        String name = argument.split("=", 2)[0];
        if (UNSUPPORTED.containsKey(name)) {
            return name + " is not supported. " + UNSUPPORTED.get(name);
        }
        return "Unknown flag " + name + ". See gyre --help. A prompt that starts with a dash goes after --.";
    }
}

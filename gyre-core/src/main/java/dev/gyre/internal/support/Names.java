package dev.gyre.internal.support;

import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import java.util.Arrays;
import java.util.Locale;

/** Enum constants as the lower-case words that files, flags and wire formats use. */
public final class Names {
    private Names() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** Finds a constant in any letter case, or throws a {@link GyreException} that lists the choices. */
    public static <E extends Enum<E>> E parse(Class<E> type, String word, String what) {
        for (E constant : type.getEnumConstants()) {
            if (constant.name().equalsIgnoreCase(word.strip())) {
                return constant;
            }
        }
        String choices = Arrays.stream(type.getEnumConstants()).map(Names::of).collect(joining(", "));
        throw new GyreException("Unknown " + what + " '" + word + "'. Use one of: " + choices + ".");
    }
}

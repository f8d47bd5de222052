package dev.gyre.internal.skill;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.regex.Pattern;

/** Splits the arguments of a slash command. */
public final class Words {
    private static final Pattern WORD = Pattern.compile("\"([^\"]*+)\"(?!\\S)|'([^']*+)'(?!\\S)|(\\S++)");

    private Words() {}

    /** Splits at white space. Quotes around whole words group them; any other quote, as in {@code don't}, is text. */
    public static List<String> split(String text) {
        return WORD.matcher(text)
                .results()
                .map(word -> word.group(1) != null ? word.group(1) : requireNonNullElse(word.group(2), word.group()))
                .toList();
    }
}

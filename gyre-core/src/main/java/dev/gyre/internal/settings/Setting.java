package dev.gyre.internal.settings;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * One value of the settings, read as the type that its user expects. A null counts as absent. A value of another type
 * gives a {@link GyreException} that names the key.
 *
 * @param key the names that lead to it, joined by dots
 */
public record Setting(String key, JsonNode value) {
    /** Returns a setting at the top level of the merged settings. */
    public static Setting of(JsonNode merged, String name) {
        return new Setting(name, merged.path(name));
    }

    /** Returns a field of this setting, which must be an object or absent. */
    public Setting get(String name) {
        require(value.isObject(), "an object");
        return new Setting(key + "." + name, value.path(name));
    }

    public boolean flag(boolean ifAbsent) {
        require(value.isBoolean(), "true or false");
        return value.booleanValue(ifAbsent);
    }

    /** Returns the text, unless it is absent or blank. */
    public Optional<String> text() {
        require(value.isString(), "text");
        return isAbsent() || value.stringValue().isBlank() ? Optional.empty() : Optional.of(value.stringValue());
    }

    public Optional<Integer> wholeNumber(int least) {
        if (isAbsent()) {
            return Optional.empty();
        } else if (!value.isInt() || value.intValue() < least) {
            throw invalid("a whole number, at least " + least);
        }
        return Optional.of(value.intValue());
    }

    /** Returns an amount, such as of bytes, that may be too large for an {@code int}. */
    public long amount(long ifAbsent) {
        require(
                value.isIntegralNumber() && value.canConvertToLong() && value.longValue() > 0,
                "a whole number above 0");
        return value.longValue(ifAbsent);
    }

    public double number(double least, int most, double ifAbsent) {
        if (isAbsent()) {
            return ifAbsent;
        } else if (!value.isNumber() || value.doubleValue() < least || value.doubleValue() > most) {
            throw invalid("a number from "
                    + BigDecimal.valueOf(least).stripTrailingZeros().toPlainString() + " to " + most);
        }
        return value.doubleValue();
    }

    /** Returns a list of text, which is empty if the setting is absent. */
    public List<String> texts() {
        return texts("");
    }

    /** Returns a list whose items are text, or objects that have their text in {@code field}. */
    public List<String> texts(String field) {
        require(value.isArray(), "a list");
        List<String> texts = new ArrayList<>();
        for (JsonNode item : value) {
            String text = (item.isObject() ? item.path(field) : item).stringValue("");
            if (text == null || text.isBlank()) {
                throw invalid("a list of strings");
            }
            texts.add(text.strip());
        }
        return List.copyOf(texts);
    }

    /** Describes this value as wrong. {@code expected} completes "must be ...". */
    public GyreException invalid(String expected) {
        return new GyreException(
                "The setting " + key + " must be " + expected + ", not " + Texts.brief(value.toString(), 60) + ".");
    }

    private void require(boolean fits, String expected) {
        if (!fits && !isAbsent()) {
            throw invalid(expected);
        }
    }

    private boolean isAbsent() {
        return value.isMissingNode() || value.isNull();
    }
}

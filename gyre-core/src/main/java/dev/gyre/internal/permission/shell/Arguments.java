package dev.gyre.internal.permission.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A command's arguments, sorted as {@code getopt} would sort them.
 *
 * @param letters every short option that was given
 * @param names every long option that was given, without dashes or value
 * @param values the values of options, with the letter or name that each belongs to
 * @param ambiguous whether an operand follows a long option, and so may be its value
 */
record Arguments(
        String letters,
        List<String> names,
        List<Map.Entry<String, Word>> values,
        List<Word> operands,
        boolean ambiguous) {

    /** Stands for the option of a word that may be an operand after all. */
    static final String UNSURE = "(unsure)";

    /** Sorts arguments. Options may stand anywhere before {@code --}; those in {@code valued} take a value. */
    static Arguments of(List<Word> words, String valued) {
        StringBuilder letters = new StringBuilder();
        List<String> names = new ArrayList<>();
        List<Map.Entry<String, Word>> values = new ArrayList<>();
        List<Word> operands = new ArrayList<>();
        boolean ambiguous = false;
        boolean maybeEnded = false;
        for (int i = 0; i < words.size(); i++) {
            String text = words.get(i).text();
            String previous = i == 0 ? "" : words.get(i - 1).text();
            if (maybeEnded && text.startsWith("-")) {
                values.add(Map.entry(UNSURE, words.get(i)));
            }
            if (!words.get(i).isLiteral() || !text.startsWith("-") || text.equals("-")) {
                operands.add(words.get(i));
            } else if (text.equals("--")) {
                if (!previous.startsWith("-")) {
                    operands.addAll(words.subList(i + 1, words.size()));
                    break;
                }
                maybeEnded = true; // it may be the value of the option before it, so what follows may be either
            } else if (text.startsWith("--")) {
                int equals = text.indexOf('=');
                names.add(text.substring(2, equals < 0 ? text.length() : equals));
                if (equals > 0) {
                    values.add(Map.entry(names.getLast(), Word.literal(text.substring(equals + 1))));
                }
                ambiguous |= equals < 0
                        && i + 1 < words.size()
                        && !words.get(i + 1).text().startsWith("-");
            } else {
                int end = 1;
                while (end < text.length() - 1 && valued.indexOf(text.charAt(end)) < 0) {
                    end++;
                }
                letters.append(text, 1, end + 1);
                String letter = text.substring(end, end + 1);
                if (end + 1 < text.length()) {
                    values.add(Map.entry(letter, Word.literal(text.substring(end + 1))));
                } else if (valued.contains(letter) && i + 1 < words.size()) {
                    Word value = words.get(i + 1);
                    values.add(Map.entry(letter, value));
                    // The option may itself be a long option's value, or come too late to be an option on macOS.
                    boolean unsure =
                            maybeEnded || (previous.startsWith("--") && !previous.contains("=")) || !operands.isEmpty();
                    if (unsure) {
                        values.add(Map.entry(UNSURE, value));
                    }
                    i += unsure && value.text().startsWith("-") ? 0 : 1;
                }
            }
        }
        return new Arguments(letters.toString(), names, values, operands, ambiguous);
    }

    /** Whether any of these options was given. A long one counts when it is cut short, as GNU programs allow. */
    boolean hasAny(String someLetters, String... someNames) {
        for (int i = 0; i < letters.length(); i++) {
            if (someLetters.indexOf(letters.charAt(i)) >= 0) {
                return true;
            }
        }
        for (String given : names) {
            for (String name : someNames) {
                if (name.startsWith(given)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether no option but these was given. */
    boolean hasOnly(String someLetters, String... someNames) {
        for (int i = 0; i < letters.length(); i++) {
            if (someLetters.indexOf(letters.charAt(i)) < 0) {
                return false;
            }
        }
        return List.of(someNames).containsAll(names);
    }

    List<Word> valuesOf(String... options) {
        List<Word> found = new ArrayList<>();
        for (Map.Entry<String, Word> value : values) {
            if (List.of(options).contains(value.getKey())) {
                found.add(value.getValue());
            }
        }
        return found;
    }

    /** Returns every word that may name a file: the operands and the values of long options. */
    List<Word> possibleFiles() {
        List<Word> files = new ArrayList<>(operands);
        for (Map.Entry<String, Word> value : values) {
            if (value.getKey().length() > 1) {
                files.add(value.getValue());
            }
        }
        return files;
    }
}

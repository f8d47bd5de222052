package dev.gyre.internal.permission.shell;

import dev.gyre.internal.permission.shell.Effects.Depth;
import dev.gyre.internal.permission.shell.Effects.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A {@code sed} script can write files and run programs, so only printing, deleting and substituting count as known. */
final class Sed {
    private static final int MAX_SCRIPT = 500;
    private static final String ADDRESS = "(?:\\d+|\\$|/" + expression('/') + "/)";
    private static final String ACTION =
            "(?:[pdq=]|" + substitution('/') + "|" + substitution('|') + "|" + substitution('#') + ")";
    private static final String STEP = " *(?:" + ADDRESS + "(?:,\\+?" + ADDRESS + ")?!?)? *" + ACTION;
    private static final Pattern PLAIN = Pattern.compile(STEP + "(?:;" + STEP + ")*+;?");

    private Sed() {}

    static Effects effects(List<Word> words) {
        Arguments arguments = Arguments.of(words, "ef");
        List<Word> files = new ArrayList<>(arguments.operands());
        files.removeIf(word -> word.text().isEmpty()); // the backup suffix that macOS wants after -i
        List<Word> scripts = new ArrayList<>(arguments.valuesOf("e"));
        if (!arguments.hasAny("ef", "expression", "file") && !files.isEmpty()) {
            scripts.add(files.removeFirst());
        }
        boolean plain = arguments.hasOnly("neErsi", "quiet")
                // Whatever follows -i in the same word is a suffix for backups.
                && Programs.allMatch(words, "(?s)(?!-[a-zA-Z]*i.).*")
                && scripts.stream().allMatch(script -> isPlain(script.text()));
        if (arguments.hasAny("iI", "in-place")) {
            return new Effects(plain ? Kind.EDIT : Kind.OPEN, files, files, Depth.NONE);
        }
        return Effects.reading(plain, files, Depth.NONE);
    }

    private static boolean isPlain(String script) {
        return script.length() <= MAX_SCRIPT && PLAIN.matcher(script).matches();
    }

    private static String substitution(char delimiter) {
        return "s\\%1$c%2$s\\%1$c(?:[^\\%1$c\\\\\\n]|\\\\.)*+\\%1$c[gIip\\d]*"
                .formatted(delimiter, expression(delimiter));
    }

    /** Versions of sed disagree on a delimiter inside brackets, so none may stand there. */
    private static String expression(char delimiter) {
        return "(?:[^\\%1$c\\\\\\[\\n]|\\\\.|\\[\\^?+[^\\%1$c\\\\\\[\\]\\n]+\\])*+".formatted(delimiter);
    }
}

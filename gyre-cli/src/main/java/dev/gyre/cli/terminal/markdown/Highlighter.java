package dev.gyre.cli.terminal.markdown;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Theme;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;

/**
 * Colours comments, strings, numbers and keywords. It sees one line at a time, so that a line can be written as soon
 * as it has arrived, and it knows families of languages rather than grammars.
 */
public final class Highlighter {
    private static final Set<String> KEYWORDS = Set.of("""
            abstract and as async await break case catch class const continue def default defer do done elif else end \
            enum esac except export extends false False fi final finally fn for from fun func function if impl \
            implements import in instanceof interface lambda let match mut new nil None not null or override package \
            private protected pub public raise record return sealed self static struct super switch then this throw \
            throws trait true True try type use val var void when while with yield \
            AND AS BY CREATE DELETE FROM GROUP INSERT INTO JOIN NOT NULL ON OR ORDER SELECT SET TABLE UPDATE VALUES WHERE\
            """.split(" ", -1));

    private static final Highlighter NONE = new Highlighter(null);
    private static final Highlighter SLASHES = withComments("//.*|/\\*.*?(?:\\*/|$)|^\\s*\\*(?:[ /].*|$)");
    private static final Highlighter HASHES = withComments("(?<!\\S)#.*");
    private static final Highlighter DASHES = withComments("--.*");

    private final @Nullable Pattern tokens;

    private Highlighter(@Nullable Pattern tokens) {
        this.tokens = tokens;
    }

    /** Returns the highlighter for a fence's label. One that is not known leaves the code plain. */
    public static Highlighter of(String language) {
        return switch (language.strip().split("\\s", 2)[0].toLowerCase(Locale.ROOT)) {
            case "java",
                    "kotlin",
                    "kt",
                    "scala",
                    "groovy",
                    "c",
                    "cpp",
                    "c++",
                    "cs",
                    "csharp",
                    "go",
                    "rust",
                    "rs",
                    "swift",
                    "js",
                    "jsx",
                    "javascript",
                    "ts",
                    "tsx",
                    "typescript",
                    "json",
                    "php",
                    "dart" -> SLASHES;
            case "sh",
                    "bash",
                    "zsh",
                    "shell",
                    "python",
                    "py",
                    "ruby",
                    "rb",
                    "yaml",
                    "yml",
                    "toml",
                    "dockerfile",
                    "make" -> HASHES;
            case "sql", "lua", "haskell" -> DASHES;
            default -> NONE;
        };
    }

    private static Highlighter withComments(String comment) {
        String string = "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'";
        return new Highlighter(
                Pattern.compile("(?<comment>" + comment + ")|(?<string>" + string + ")|(?<number>\\d[\\w.]*)|\\w+"));
    }

    public Line apply(String code) {
        if (tokens == null) {
            return Line.of(code);
        }
        List<Line> pieces = new ArrayList<>();
        int end = 0;
        Matcher token = tokens.matcher(code);
        while (token.find()) {
            pieces.add(Line.of(code.substring(end, token.start())));
            pieces.add(Line.of(token.group(), styleOf(token)));
            end = token.end();
        }
        pieces.add(Line.of(code.substring(end)));
        return Line.join(pieces);
    }

    private static AttributedStyle styleOf(Matcher token) {
        if (token.group("comment") != null) {
            return Theme.DIM;
        } else if (token.group("string") != null) {
            return Theme.GOOD;
        } else if (token.group("number") != null) {
            return Theme.CAUTION;
        }
        return KEYWORDS.contains(token.group()) ? Theme.KEYWORD : Theme.PLAIN;
    }
}

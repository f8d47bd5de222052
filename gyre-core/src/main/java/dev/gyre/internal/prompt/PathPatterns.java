package dev.gyre.internal.prompt;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.nio.file.Path;
import java.util.List;

/** Globs with {@code **} and braces, as people write them in rules. They match in linear time, whoever wrote them. */
final class PathPatterns {
    private PathPatterns() {}

    /** Returns whether a glob matches the path or a folder above it. A malformed glob matches only its own text. */
    static boolean anyMatches(List<String> globs, Path path) {
        return globs.stream().anyMatch(glob -> matches(glob.replaceAll("^\\./|/$", ""), path.toString()));
    }

    private static boolean matches(String glob, String path) {
        try {
            return Pattern.matches("(?s)" + regexOf(glob) + "(?:/.*)?", path);
        } catch (PatternSyntaxException malformed) {
            return glob.equals(path);
        }
    }

    private static String regexOf(String glob) {
        StringBuilder regex = new StringBuilder();
        int braces = 0;
        int at = 0;
        while (at < glob.length()) {
            String token = tokenAt(glob, at);
            at += token.length();
            braces += token.equals("{") ? 1 : token.equals("}") ? -1 : 0;
            regex.append(
                    switch (token) {
                        case "**/" -> "(?:.*/)?";
                        case "**" -> ".*";
                        case "*" -> "[^/]*";
                        case "?" -> "[^/]";
                        case "{" -> "(?:";
                        case "}" -> ")";
                        case "," -> braces > 0 ? "|" : ",";
                        // Brackets are a class of characters, or part of a name such as app/[id].
                        default ->
                            token.matches("\\[.+]")
                                    ? "(?:" + token.replace("[!", "[^") + "|" + Pattern.quote(token) + ")"
                                    : Pattern.quote(token);
                    });
        }
        return regex.toString();
    }

    private static String tokenAt(String glob, int at) {
        if (glob.startsWith("**", at)) {
            return glob.startsWith("**/", at) ? "**/" : "**";
        }
        int classEnd = glob.charAt(at) == '[' ? glob.indexOf(']', at) : -1;
        return glob.substring(at, classEnd < 0 ? glob.offsetByCodePoints(at, 1) : classEnd + 1);
    }
}

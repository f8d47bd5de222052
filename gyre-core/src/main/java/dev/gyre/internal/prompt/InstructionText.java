package dev.gyre.internal.prompt;

import dev.gyre.internal.support.TextLines;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The body of an instruction file.
 *
 * @param text without the HTML comments that start a line
 * @param imports what follows each {@code @} that starts a word, outside code and those comments
 */
record InstructionText(String text, List<String> imports) {
    private static final Pattern FENCE = Pattern.compile("\\s*+(`{3,}+(?!.*`)|~{3,}+)");
    private static final Pattern CODE_SPAN = Pattern.compile("(?<!`)(`++).+?(?<!`)\\1(?!`)");
    private static final Pattern IMPORT = Pattern.compile("(?<![^\\s(])@((?:\\\\ |\\S)++)");

    static InstructionText of(String body) {
        StringBuilder text = new StringBuilder();
        List<String> imports = new ArrayList<>();
        String fence = "";
        int lastCommentEnd = body.lastIndexOf("-->");
        int start = 0;
        while (start < body.length()) {
            int end = TextLines.startOfNext(body, start);
            String line = body.substring(start, end);
            Matcher marks = FENCE.matcher(line);
            if (!fence.isEmpty()) {
                fence = marks.lookingAt()
                                && marks.group(1).startsWith(fence)
                                && line.strip().equals(marks.group(1))
                        ? ""
                        : fence;
            } else if (marks.lookingAt()) {
                fence = marks.group(1);
            } else if (line.stripLeading().startsWith("<!--") && start <= lastCommentEnd) {
                start = body.indexOf("-->", start) + "-->".length();
                continue;
            } else if (line.contains("@")) {
                IMPORT.matcher(CODE_SPAN.matcher(line).replaceAll(" "))
                        .results()
                        .forEach(match -> imports.add(match.group(1).replace("\\ ", " ")));
            }
            text.append(line);
            start = end;
        }
        return new InstructionText(text.toString().strip(), imports);
    }
}

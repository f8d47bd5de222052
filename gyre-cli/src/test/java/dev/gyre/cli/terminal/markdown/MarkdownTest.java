package dev.gyre.cli.terminal.markdown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.terminal.text.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownTest {
    private static final String DOCUMENT = """
            # Title
            Some *text*, a [link](https://example.org) and `code`.

            1. one
            1. two
               - nested

               more of two
            1. three

            ```java
            int a = 1; // one

            int b = 2;
            ```
            > quoted

            | Name | Size |
            |------|-----:|
            | 你好 | 1 |
            | b | 22 |

            a
            b
            c
            d
            e
            f
            """;

    @Test
    void laysOutEachKindOfBlock() {
        assertThat(text(MarkdownView.render(DOCUMENT, 40))).startsWith("""
                Title

                Some text, a link (https://example.org)
                and code.

                1. one
                2. two
                   • nested
                   more of two
                3. three

                  int a = 1; // one

                  int b = 2;

                │ quoted

                Name  Size
                ────  ────
                你好     1
                b       22
                """);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 20, 64, 1000})
    void looksTheSameHoweverItArrives(int pieceSize) {
        MarkdownStream stream = new MarkdownStream();
        List<Line> lines = new ArrayList<>();
        for (int start = 0; start < DOCUMENT.length(); start += pieceSize) {
            stream.append(DOCUMENT.substring(start, Math.min(start + pieceSize, DOCUMENT.length())));
            lines.addAll(stream.takeSettled(40));
        }
        assertThat(stream.rest(40)).hasSizeLessThan(5);
        lines.addAll(stream.rest(40));
        assertThat(text(lines)).isEqualTo("\n" + text(MarkdownView.render(DOCUMENT, 40)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"|a|b|\n|-|-|\n", "> quote\n", "1. Step\n   ```java\n", "One long line"})
    void aLongOpenBlockShowsOnlyItsEndAndIsStillPrintedWhole(String start) {
        String piece = switch (start.charAt(0)) {
            case '|' -> "|row|**cell**|\n";
            case '>' -> "> more of it\n";
            case '1' -> "   int a = 1;\n";
            default -> " and *more*";
        };
        MarkdownStream stream = new MarkdownStream();
        List<Line> lines = new ArrayList<>();
        stream.append(start);
        for (int i = 0; i < 5000; i++) {
            stream.append(piece);
            lines.addAll(stream.takeSettled(40));
        }
        stream.append("\n\nThe end.");

        assertThat(text(stream.preview(40))).hasSizeLessThan(5000).endsWith("The end.\n");
        lines.addAll(stream.rest(40));
        assertThat(text(lines))
                .isEqualTo("\n" + text(MarkdownView.render(start + piece.repeat(5000) + "\n\nThe end.", 40)));
    }

    @Test
    void turnsATableThatIsTooWideIntoAList() {
        assertThat(text(MarkdownView.render("|First name|Last name|\n|-|-|\n|Ada|Lovelace|", 16)))
                .isEqualTo("First name: Ada\nLast name:\nLovelace\n");
    }

    @Test
    void coloursCode() {
        assertThat(MarkdownView.render("```python\nreturn 'if' # 1\n```", 40)
                        .getFirst()
                        .toAnsi())
                .isEqualTo("  \033[35mreturn\033[0m \033[32m'if'\033[0m \033[2m# 1\033[0m");
    }

    @Test
    void survivesAnyMarkupAtAnyWidthAndEmitsNoControlCharacter() {
        List<String> pieces = List.of(
                "\n", "\n", "\r", "\r\n", " ", "    ", "\t", "- ", "1. ", "> ", "```", "|", "|-|-|", "*", "#", "[a]: b",
                "<p>", "你", "😀", "\033[2J", "&#27;", "\u009b", "word");
        Random random = new Random(7);
        for (int round = 0; round < 2000; round++) {
            MarkdownStream stream = new MarkdownStream();
            int width = 1 + random.nextInt(30);
            List<Line> lines = new ArrayList<>();
            for (int i = 0; i < 30; i++) {
                stream.append(pieces.get(random.nextInt(pieces.size())));
                lines.addAll(stream.takeSettled(width));
            }
            lines.addAll(stream.rest(width));
            assertThat(lines).noneMatch(line -> line.toString().chars().anyMatch(Character::isISOControl));
        }
        assertThat(text(MarkdownView.render(
                        ">".repeat(20_000) + "*".repeat(20_000) + "deep" + "*".repeat(20_000), 100_000)))
                .contains("deep");
    }

    private static String text(List<Line> lines) {
        return lines.stream()
                .map(line -> line.toString().stripTrailing() + "\n")
                .collect(Collectors.joining());
    }
}

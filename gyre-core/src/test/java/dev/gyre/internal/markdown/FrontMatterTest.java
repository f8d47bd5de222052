package dev.gyre.internal.markdown;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrontMatterTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "---\ndescription: Use when: X\n---\nBody\n",
                "\uFEFF---\r\ndescription: Use when: X\r\n---\r\nBody\r\n",
                "\n--- \n\n# a comment\ndescription: \"Use when: X\"\n\n---\nBody\n",
                "---\ndescription: >\n  Use when:\n  X\n---\nBody\n",
                "---\ndescription: Use when: \n  X\n---\nBody\n"
            })
    void readsAFileHoweverItWasSaved(String file) {
        FrontMatter parsed = parse(file);

        assertThat(parsed.text("description")).contains("Use when: X");
        assertThat(parsed.body()).isEqualTo("Body\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "*.md, src/*.{a,b}",
                "[*.md, src/*.{a,b}]",
                "[\"*.md\", \"src/*.{a,b}\"]",
                "\n  - *.md\n  - src/*.{a,b}",
                "\n- '*.md'\n- src/*.{a,b}"
            })
    void readsListsOfGlobs(String value) {
        assertThat(parse("---\npaths: " + value + "\n---\n").list("paths")).containsExactly("*.md", "src/*.{a,b}");
    }

    @Test
    void oneOddFieldLeavesTheOthersWhole() {
        FrontMatter parsed = parse("""
                ---
                argument-hint: [file] [line]
                allowed-tools: Read Bash(git add *), Edit
                user-invocable: No
                background: perhaps
                hooks:
                  Stop:
                    - matcher: "*"
                ---""");

        assertThat(parsed.text("argument-hint")).contains("[file] [line]");
        assertThat(parsed.words("allowed-tools")).containsExactly("Read", "Bash(git add *)", "Edit");
        assertThat(parsed.flag("user-invocable", true)).isFalse();
        assertThat(parsed.fields().at("/hooks/Stop/0/matcher").asString()).isEqualTo("*");
        assertThat(parsed.text("model")).isEmpty();
        assertThatThrownBy(() -> parsed.flag("background", false)).hasMessageContaining("perhaps");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Only text", "---\nnever: closed", "---\nProse between two rules\n---\nMore"})
    void keepsAFileWithoutFrontMatterWhole(String file) {
        assertThat(parse(file).body()).isEqualTo(file);
    }

    @Test
    void pastedAndOldStyleHeadersReadLikeCleanOnes() {
        String clean = "---\nname: scout\ndisallowedTools:\n  - Bash(git push *)\n---\nLook.";
        String indented = "---\n  name: scout\n  disallowedTools:\n    - Bash(git push *)\n---\nLook.";

        assertThat(parse(clean).list("disallowedTools")).containsExactly("Bash(git push *)");
        assertThat(List.of(clean.replace('\n', '\r'), clean.replace(' ', '\u00a0'), indented))
                .map(FrontMatterTest::parse)
                .containsOnly(parse(clean));
    }

    private static FrontMatter parse(String file) {
        return FrontMatter.parse(file.getBytes(StandardCharsets.UTF_8));
    }
}

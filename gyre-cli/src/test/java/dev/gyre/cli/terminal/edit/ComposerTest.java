package dev.gyre.cli.terminal.edit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.terminal.screen.Area;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.screen.KeyReader;
import dev.gyre.cli.terminal.text.Line;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComposerTest {
    @TempDir
    Path folder;

    @Test
    void editsByWholeCharactersAndWords() throws Exception {
        assertThat(sent("ae\u0301😀\177\177b\r")).containsExactly("ab");
        assertThat(sent("one two\027\001\031 \r")).containsExactly("two one ");
        assertThat(sent("你好\nabcd\033[D\033[D\033[A-\r")).containsExactly("你-好\nabcd");
    }

    @Test
    void swallowsSequencesThatItDoesNotKnow() throws Exception {
        assertThat(sent("a\033[15;2~\033[?62;4c\033OPb\r")).containsExactly("ab");
    }

    @Test
    void recallsPromptsOfEarlierRunsPastADamagedLine() throws Exception {
        sent("first\nprompt\r");
        try (Stream<Path> files = Files.list(folder.resolve("history"))) {
            Files.writeString(files.findFirst().orElseThrow(), "\"torn\n", StandardOpenOption.APPEND);
        }
        sent("second\r");
        assertThat(sent("draft\033[A\033[B\r\022FIRST\r\r")).containsExactly("draft", "first\nprompt");
    }

    @Test
    void showsAndEditsALargePasteAroundTheCursor() {
        TextField field = new TextField();
        field.set("a line\n".repeat(50_000) + "word ".repeat(50_000) + "end");
        field.press(Key.of(Key.Kind.LEFT));
        field.press(Key.of(Key.Kind.BACKSPACE));

        Frame frame = field.frame(Line.of("> "), new Area(60, 5));
        assertThat(frame.lines().get(frame.row()).toString().substring(frame.column() - 1))
                .isEqualTo("ed");
        assertThat(frame.lines().getLast()).hasToString("  line 50001 of 50001 · 600002 characters");
    }

    @Test
    void doesNotStoreALargePasteInTheHistory() throws Exception {
        sent("short\r\033[200~" + "x".repeat(60_000) + "\033[201~\r");

        assertThat(sent("\033[A\r")).containsExactly("short");
    }

    private List<String> sent(String typed) throws Exception {
        List<String> sent = new ArrayList<>();
        CompletionMenu menu = new CompletionMenu(List::of, new PathSuggestions(folder, () -> {}));
        Composer composer = new Composer(new PromptHistory(folder, folder, true), menu, sent::add);
        KeyReader keys = new KeyReader(new ByteArrayInputStream(typed.getBytes(UTF_8)));
        try {
            while (true) {
                composer.press(keys.read());
            }
        } catch (EOFException allTyped) {
            return sent;
        }
    }
}

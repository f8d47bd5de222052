package dev.gyre.cli.terminal.edit;

import dev.gyre.cli.terminal.screen.Area;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Theme;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where the user writes a prompt: a text field with history, search and completion. */
public final class Composer {
    private static final Line MARK = Line.of("❯ ", Theme.ACCENT.bold());
    private static final int MAX_ROWS = 10;

    private final TextField field = new TextField();
    private final PromptHistory history;
    private final CompletionMenu menu;
    private final Consumer<String> onSubmit;
    private @Nullable HistorySearch search;

    /** How many prompts back the field shows. At none it shows the draft. */
    private int back;

    private String draft = "";
    private boolean typing;

    public Composer(PromptHistory history, CompletionMenu menu, Consumer<String> onSubmit) {
        this.history = history;
        this.menu = menu;
        this.onSubmit = onSubmit;
    }

    public boolean isEmpty() {
        return field.isEmpty() && search == null;
    }

    /** Returns whether a menu or a search is open, which Esc closes. */
    public boolean hasPopup() {
        return search != null || menu.isOpen();
    }

    /** Gives text back to be edited, before whatever has been typed since. */
    public void restore(String text) {
        if (!text.isEmpty()) {
            field.set(field.isEmpty() ? text : text + "\n" + field.text());
        }
    }

    /** Looks for suggestions again, since more may be known. */
    public void suggestAgain() {
        if (typing) {
            menu.update(field);
        }
    }

    public void press(Key key) {
        typing = false;
        if (search != null) {
            pressInSearch(search, key);
        } else if (menu.isOpen()) {
            pressInMenu(key);
        } else {
            pressInField(key);
        }
    }

    public Frame frame(Area area) {
        Area room = new Area(area.width(), Math.min(area.height(), MAX_ROWS));
        return search != null ? search.frame(room) : field.frame(MARK, room).over(menu.lines());
    }

    private void pressInSearch(HistorySearch open, Key key) {
        switch (key.kind()) {
            case TEXT, PASTE, BACKSPACE, SEARCH -> open.press(key);
            case ESCAPE, CONTROL_C -> search = null;
            default -> {
                open.match().ifPresent(field::set);
                search = null;
            }
        }
    }

    private void pressInMenu(Key key) {
        switch (key.kind()) {
            case UP -> menu.move(-1);
            case DOWN -> menu.move(1);
            case ESCAPE -> menu.close();
            case TAB -> menu.complete(field);
            case ENTER -> {
                boolean sends = menu.offersCommands() || menu.isTyped(field);
                menu.complete(field);
                if (sends) {
                    pressInField(key);
                }
            }
            default -> pressInField(key);
        }
    }

    private void pressInField(Key key) {
        menu.close();
        switch (key.kind()) {
            case ENTER -> enter();
            case SEARCH -> search = new HistorySearch(history.prompts());
            case CONTROL_C -> clear();
            case UP -> recall(field.moveUp() ? back : back + 1);
            case DOWN -> recall(field.moveDown() ? back : back - 1);
            case TEXT, BACKSPACE, TAB -> {
                field.press(key);
                typing = true;
                menu.update(field);
            }
            default -> field.press(key);
        }
    }

    private void enter() {
        String text = field.text();
        if (text.startsWith("\\", field.cursor() - 1)) {
            field.replace(field.cursor() - 1, field.cursor(), "\n");
        } else if (!text.isBlank()) {
            history.add(text);
            clear();
            onSubmit.accept(text);
        }
    }

    private void clear() {
        field.set("");
        back = 0;
    }

    private void recall(int steps) {
        List<String> prompts = history.prompts();
        if (steps != back && steps >= 0 && steps <= prompts.size()) {
            draft = back == 0 ? field.text() : draft;
            back = steps;
            field.set(back == 0 ? draft : prompts.get(prompts.size() - back));
        }
    }
}

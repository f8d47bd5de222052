package dev.gyre.cli.terminal.dialog;

import dev.gyre.cli.terminal.edit.TextField;
import dev.gyre.cli.terminal.screen.Area;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cli.terminal.ui.Dialog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A question with a few answers, each with its key. Pasted text never chooses one. */
public final class Choice<T> implements Dialog<T> {
    private final String question;
    private final List<Option<T>> options;
    private final T dismissed;
    private final TextField words = new TextField();
    private final Set<Integer> ticked = new TreeSet<>();
    private IntFunction<List<Line>> subject = width -> List.of();
    private @Nullable Function<List<T>, T> combine;
    private int selected;
    private boolean writing;
    private String given = "";

    public Choice(String question, List<Option<T>> options, T dismissed) {
        this.question = question;
        this.options = options;
        this.dismissed = dismissed;
    }

    /** Sets what is printed first, as a function of the width. */
    public Choice<T> about(IntFunction<List<Line>> lines) {
        subject = lines;
        return this;
    }

    /** Lets the user tick several options, whose answers are then combined. */
    public Choice<T> several(Function<List<T>, T> combiner) {
        combine = combiner;
        return this;
    }

    @Override
    public List<Line> subject(int width) {
        return subject.apply(width);
    }

    @Override
    public Frame frame(Area area) {
        List<Line> lines = new ArrayList<>(Lines.wrapped(question, Theme.STRONG, area.width()));
        int row = 0;
        for (int i = 0; i < options.size(); i++) {
            row = i == selected ? lines.size() : row;
            String box = combine == null || options.get(i).takesText() ? "" : ticked.contains(i) ? "[x] " : "[ ] ";
            lines.addAll(options.get(i).lines(i == selected, box, area.width()));
        }
        Frame frame =
                writing ? words.frame(Line.of("   ❯ ", Theme.ACCENT), area).under(lines) : new Frame(lines, row, 0);
        String keys = writing
                ? "enter sends · ↑ goes back"
                : combine == null ? "↑↓ and enter, or a key" : "space ticks · enter sends";
        return frame.within(area.less(1)).over(List.of(Line.of("  " + keys + " · esc cancels", Theme.DIM)));
    }

    @Override
    public Optional<T> press(Key key) {
        if (key.is(Key.Kind.UP) || key.is(Key.Kind.DOWN)) {
            writing = false;
            selected = Math.floorMod(selected + (key.is(Key.Kind.UP) ? -1 : 1), options.size());
        } else if (key.is(Key.Kind.ENTER)) {
            return choose();
        } else if (writing) {
            words.press(key);
        } else if (key.is(Key.Kind.TEXT)) {
            return type(key.text());
        }
        return Optional.empty();
    }

    @Override
    public T dismissed() {
        return dismissed;
    }

    @Override
    public List<Line> receipt(int width) {
        return Lines.marked(Line.of("  ↳ ", Theme.DIM), given.isEmpty() ? "No answer" : given, Theme.DIM, width);
    }

    private Optional<T> type(String character) {
        for (int i = 0; i < options.size(); i++) {
            if (options.get(i).key().equalsIgnoreCase(character)
                    || (combine != null && i == selected && character.equals(" "))) {
                selected = i;
                if (combine == null || options.get(i).takesText()) {
                    return choose();
                } else if (!ticked.remove(i)) {
                    ticked.add(i);
                }
            }
        }
        return Optional.empty();
    }

    private Optional<T> choose() {
        if (options.get(selected).takesText() && (!writing || words.text().isBlank())) {
            writing = true;
            return Optional.empty();
        }
        if (writing || ticked.isEmpty()) {
            ticked.add(selected);
        }
        List<Option<T>> chosen = ticked.stream().map(options::get).toList();
        given = chosen.stream()
                .map(option -> option.takesText() ? words.text() : option.label())
                .collect(Collectors.joining(", "));
        List<T> answers = chosen.stream()
                .map(option -> option.answer().apply(words.text().strip()))
                .toList();
        return Optional.of(combine == null ? answers.getFirst() : combine.apply(answers));
    }
}

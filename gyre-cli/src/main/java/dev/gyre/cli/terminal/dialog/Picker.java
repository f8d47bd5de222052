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
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** A list to pick from, which typing narrows. Dismissing it picks nothing. */
public final class Picker<T> implements Dialog<Optional<T>> {
    private static final int MAX_ROWS = 10;

    private final String title;
    private final List<Item<T>> items;
    private final TextField filter = new TextField();
    private List<Item<T>> matching;
    private int selected;

    /** One row, with a short note such as its age. */
    public record Item<T>(T value, String label, String note) {}

    public Picker(String title, List<Item<T>> items) {
        this.title = title;
        this.items = items;
        this.matching = items;
    }

    @Override
    public List<Line> subject(int width) {
        return List.of();
    }

    @Override
    public Frame frame(Area area) {
        int rows = Math.min(MAX_ROWS, area.less(2).height());
        int start = Lines.windowStart(selected, matching.size(), rows);
        List<Line> lines = new ArrayList<>();
        lines.add(Line.of(title, Theme.STRONG).plus("  " + filter.text(), Theme.ACCENT));
        IntStream.range(start, matching.size()).limit(rows).forEach(index -> lines.add(row(index, area.width())));
        String place = matching.isEmpty() ? "no match" : (selected + 1) + " of " + matching.size();
        lines.add(Line.of("  " + place + " · type to filter · enter picks · esc cancels", Theme.DIM));
        return new Frame(lines, 1 + selected - start, 0);
    }

    @Override
    public Optional<Optional<T>> press(Key key) {
        switch (key.kind()) {
            case UP -> selected = Math.max(0, selected - 1);
            case DOWN -> selected = Math.max(0, Math.min(selected + 1, matching.size() - 1));
            case ENTER -> {
                return matching.isEmpty()
                        ? Optional.empty()
                        : Optional.of(Optional.of(matching.get(selected).value()));
            }
            default -> {
                filter.press(key);
                String wanted = filter.text().toLowerCase(Locale.ROOT);
                matching = items.stream()
                        .filter(item -> item.label().toLowerCase(Locale.ROOT).contains(wanted))
                        .toList();
                selected = 0;
            }
        }
        return Optional.empty();
    }

    @Override
    public Optional<T> dismissed() {
        return Optional.empty();
    }

    @Override
    public List<Line> receipt(int width) {
        return List.of();
    }

    private Line row(int index, int width) {
        Item<T> item = matching.get(index);
        Line label = index == selected ? Line.of("▸ " + item.label(), Theme.ACCENT) : Line.of("  " + item.label());
        Line note = Line.of("  " + item.note(), Theme.DIM);
        return label.cut(Math.max(width / 2, width - note.width())).plus(note);
    }
}

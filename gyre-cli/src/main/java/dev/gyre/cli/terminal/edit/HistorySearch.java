package dev.gyre.cli.terminal.edit;

import dev.gyre.cli.terminal.screen.Area;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.internal.support.Texts;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A search backwards through earlier prompts, in any letter case. */
final class HistorySearch {
    private final List<String> prompts;
    private final TextField query = new TextField();
    private int found = -1;

    HistorySearch(List<String> prompts) {
        this.prompts = prompts;
    }

    /** Edits the query or, for Ctrl-R, goes on to an older match. */
    void press(Key key) {
        if (key.is(Key.Kind.SEARCH)) {
            int older = findBefore(found < 0 ? prompts.size() : found);
            found = older < 0 ? found : older;
        } else {
            query.press(key);
            found = findBefore(prompts.size());
        }
    }

    Optional<String> match() {
        return found < 0 ? Optional.empty() : Optional.of(prompts.get(found));
    }

    Frame frame(Area area) {
        List<Line> match = match().map(text -> Texts.head(text, area.width() * area.height()))
                .map(text -> Lines.wrapped(text, Theme.PLAIN, area.width() - 2))
                .orElse(List.of(Line.of(query.isEmpty() ? "Type a part of an earlier prompt" : "No match", Theme.DIM)));
        return query.frame(Line.of("search ❯ ", Theme.ACCENT), area)
                .over(Lines.prefixed(Line.spaces(2), match))
                .within(area);
    }

    private int findBefore(int end) {
        String wanted = query.text().toLowerCase(Locale.ROOT);
        int index = end - 1;
        while (index >= 0 && !prompts.get(index).toLowerCase(Locale.ROOT).contains(wanted)) {
            index--;
        }
        return index;
    }
}

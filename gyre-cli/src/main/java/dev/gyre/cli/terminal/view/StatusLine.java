package dev.gyre.cli.terminal.view;

import dev.gyre.QueryEngine;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cost.Bill;
import dev.gyre.permission.PermissionMode;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The line under the prompt.
 *
 * @param context the used share of the window, in percent
 */
public record StatusLine(String model, double context, Bill bill) {
    private static final int NEARLY_FULL = 80;
    private static final Line SEPARATOR = Line.of(" · ", Theme.DIM);

    /** Measures a conversation, which takes too long for the UI thread. */
    public static StatusLine of(QueryEngine engine) {
        double context = engine.messages().isEmpty() ? 0 : engine.contextUsage().percentage();
        return new StatusLine(engine.model().name(), context, engine.bill());
    }

    /** Where room is short, the hint goes first and then the model, so that the mode is always in view. */
    public Line render(PermissionMode mode, String hint, int width) {
        Line facts = describe(mode)
                .plus(SEPARATOR)
                .plus(Math.round(context) + "% context", context >= NEARLY_FULL ? Theme.CAUTION : Theme.DIM)
                .plus(SEPARATOR)
                .plus(cost(), Theme.DIM);
        Line named = Line.of("  " + model, Theme.DIM).plus(SEPARATOR).plus(facts);
        Line hinted = hint.isEmpty() ? named : named.plus(SEPARATOR).plus(hint, Theme.DIM);
        return Stream.of(hinted, named)
                .filter(line -> line.width() <= width)
                .findFirst()
                .orElse(Line.spaces(2).plus(facts));
    }

    private String cost() {
        return bill.usd()
                .map(usd -> usd.signum() > 0 && usd.doubleValue() < 0.01
                        ? "<$0.01"
                        : String.format(Locale.ROOT, "$%.2f", usd))
                .orElse("cost unknown");
    }

    private static Line describe(PermissionMode mode) {
        return switch (mode) {
            case DEFAULT -> Line.of("ask first", Theme.DIM);
            case ACCEPT_EDITS -> Line.of("accept edits", Theme.KEYWORD);
            case PLAN -> Line.of("plan mode", Theme.ACCENT);
            case DONT_ASK -> Line.of("don't ask", Theme.CAUTION);
            case BYPASS_PERMISSIONS -> Line.of("bypass permissions", Theme.BAD);
        };
    }
}

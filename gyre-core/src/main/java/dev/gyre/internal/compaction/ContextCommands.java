package dev.gyre.internal.compaction;

import dev.gyre.compaction.ContextUsage;
import dev.gyre.cost.Bill;
import dev.gyre.cost.Charge;
import dev.gyre.cost.Usage;
import dev.gyre.extension.Command;
import dev.gyre.internal.journal.Conversation;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The slash commands about context and cost. */
public final class ContextCommands {
    private ContextCommands() {}

    /**
     * Returns the commands.
     *
     * @param running gives the compactor of the turn in which a command runs
     * @param closeOpenCalls gives results to the calls that a crash left open, before the history is rewritten
     */
    public static List<Command> of(Supplier<Compactor> running, Runnable closeOpenCalls) {
        return List.of(
                command("compact", "Replace the older steps by a summary", "[focus]", focus -> {
                    closeOpenCalls.run();
                    return rewrite(running.get(), compactor -> compactor.summarise(focus), "summarise");
                }),
                command("force-snip", "Drop the older half of the steps, with no model call", "", arguments -> {
                    closeOpenCalls.run();
                    return rewrite(running.get(), Compactor::snip, "drop");
                }),
                command(
                        "context",
                        "Show what fills the model's window",
                        "",
                        arguments -> describe(running.get().usage())),
                command(
                        "cost",
                        "Show what the conversation has cost",
                        "",
                        arguments -> cost(running.get().conversation())));
    }

    private static Command command(String name, String description, String hint, UnaryOperator<String> answer) {
        return new Command(name, description, hint, true, arguments -> new Command.Output(answer.apply(arguments)));
    }

    private static String rewrite(Compactor compactor, Predicate<Compactor> action, String verb) {
        long before = compactor.conversation().tokens();
        return action.test(compactor)
                ? format(
                        "The context went from %,d to about %,d tokens.",
                        before, compactor.conversation().tokens())
                : "There is nothing to " + verb + ".";
    }

    private static String describe(ContextUsage usage) {
        StringJoiner lines = new StringJoiner("\n");
        lines.add(format(
                "%s: %,d of %,d tokens (%.1f%%). Full at %,d.",
                usage.model(), usage.tokens(), usage.window(), usage.percentage(), usage.threshold()));
        for (ContextUsage.Category category : usage.categories()) {
            lines.add(format(
                    "  %-26s %,10d %5.1f%%",
                    category.name(), category.tokens(), 100.0 * category.tokens() / usage.window()));
        }
        return lines.toString();
    }

    private static String cost(Conversation conversation) {
        Bill bill = conversation.bill();
        StringJoiner lines = new StringJoiner("\n");
        lines.add(format("Total: %s. Cache hit rate: %.1f%%.", dollars(bill), 100 * bill.cacheHitRate()));
        for (Charge charge : bill.charges()) {
            Usage usage = charge.usage();
            lines.add(format(
                    "  %s: %s (%,d input, %,d cache read, %,d cache write, %,d output tokens%s)",
                    charge.model(),
                    dollars(new Bill(List.of(charge))),
                    usage.input(),
                    usage.cacheRead(),
                    usage.cacheWrite(),
                    usage.output(),
                    usage.webSearches() > 0 ? "; web searches: " + usage.webSearches() : ""));
        }
        conversation.billByPurpose().forEach((purpose, part) -> lines.add("  For " + purpose + ": " + dollars(part)));
        return lines.toString();
    }

    private static String dollars(Bill bill) {
        return bill.usd().map(usd -> format("$%,.4f", usd)).orElse("price unknown");
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}

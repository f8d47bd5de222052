package dev.gyre.internal.command;

import dev.gyre.compaction.ContextUsage;
import dev.gyre.cost.Bill;
import dev.gyre.cost.Charge;
import dev.gyre.cost.Usage;
import dev.gyre.extension.Command;
import dev.gyre.internal.compaction.Compactor;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.loop.OpenCalls;
import dev.gyre.internal.loop.Scope;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** The slash commands about context and cost. */
final class ContextCommands {
    private ContextCommands() {}

    static List<Command> of(CommandHost host) {
        return List.of(
                BuiltInCommands.local(
                        "compact",
                        "Replace the older steps by a summary",
                        "[focus]",
                        true,
                        focus -> rewrite(host.scope(), compactor -> compactor.summarise(focus), "summarise")),
                BuiltInCommands.local(
                        "force-snip",
                        "Drop the older half of the steps, with no model call",
                        "",
                        true,
                        arguments -> rewrite(host.scope(), Compactor::snip, "drop")),
                BuiltInCommands.local(
                        "context",
                        "Show what fills the model's window",
                        "",
                        true,
                        arguments -> describe(host.scope().compactor().usage())),
                BuiltInCommands.local(
                        "cost",
                        "Show what the conversation has cost",
                        "",
                        true,
                        arguments -> cost(host.scope().journal().conversation())));
    }

    /** The calls that a crash left open get their results first, since a rewrite must not part a call from its result. */
    private static String rewrite(Scope scope, Predicate<Compactor> action, String verb) {
        OpenCalls.abandon(scope.journal());
        long before = scope.journal().conversation().tokens();
        return action.test(scope.compactor())
                ? format(
                        "The context went from %,d to about %,d tokens.",
                        before, scope.journal().conversation().tokens())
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

package dev.gyre.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.event.TurnFailedException;
import dev.gyre.tool.Description;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Reviews the diff on standard input for at most a dollar. It exits with 1 for a blocking finding, and 2 for no review. */
public final class PullRequestReviewer {
    record Finding(
            String file,
            int line,
            String problem,

            @Description("Whether it must be fixed before merging")
            boolean blocking) {}

    record Review(List<Finding> findings) {}

    private PullRequestReviewer() {}

    public static void main(String[] args) throws IOException {
        System.exit(review(new String(System.in.readAllBytes(), UTF_8)));
    }

    private static int review(String diff) {
        try (Gyre gyre = Gyre.create();
                QueryEngine engine = reviewer(gyre).open()) {
            Review review = engine.submitMessage("Find the bugs that this change introduces:\n\n" + diff)
                    .as(Review.class);
            for (Finding finding : review.findings()) {
                System.out.printf("%s:%d: %s%n", finding.file(), finding.line(), finding.problem());
            }
            return review.findings().stream().anyMatch(Finding::blocking) ? 1 : 0;
        } catch (TurnFailedException failure) {
            System.err.println("No review: " + failure.getMessage());
            return 2;
        }
    }

    /** A stranger may have written the checkout, so the agent only reads, and takes no settings or instructions from it. */
    private static EngineBuilder reviewer(Gyre gyre) {
        return gyre.engine(Path.of("."))
                .builtInTools("Read", "Grep", "Glob")
                .settingSources()
                .persistSession(false)
                .maxBudgetUsd(1);
    }
}

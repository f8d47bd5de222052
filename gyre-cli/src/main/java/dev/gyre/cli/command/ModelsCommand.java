package dev.gyre.cli.command;

import dev.gyre.cli.io.ControlCharacters;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cost.Prices;
import dev.gyre.internal.model.ModelSettings;
import dev.gyre.internal.model.Models;
import dev.gyre.internal.support.Json;
import dev.gyre.model.ModelInfo;
import dev.gyre.workspace.Workspace;
import java.io.PrintStream;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** Lists the models of the catalogue, the user's own among them. */
@Command(name = "models", description = "List the known models, with their windows and prices.")
public final class ModelsCommand implements Callable<Integer> {
    private final Invocation invocation;

    @Option(names = "--json", description = "Print one JSON object a line.")
    private boolean json;

    public ModelsCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        List<ModelInfo> catalogue = catalogue();
        if (json) {
            catalogue.forEach(model -> invocation.out().println(Json.write(toJson(model))));
        } else {
            printTable(catalogue);
        }

        return Invocation.SUCCESS;
    }

    private List<ModelInfo> catalogue() {
        Workspace workspace = Workspaces.of(invocation);
        try (Models models = new Models()) {
            return models.catalogue(
                    workspace,
                    new ModelSettings(Workspaces.settings(workspace).merged().path("models"), null));
        }
    }

    private void printTable(List<ModelInfo> catalogue) {
        int width = catalogue.stream()
                .mapToInt(model -> model.name().length())
                .max()
                .orElse(1);
        String row = "%-" + width + "s %10s %8s %8s %8s %8s %8s%n";
        PrintStream out = invocation.out();
        out.printf(row, "MODEL", "WINDOW", "OUTPUT", "$ IN", "$ OUT", "$ READ", "$ WRITE");
        for (ModelInfo model : catalogue) {
            out.printf(
                    row,
                    cells(
                            ControlCharacters.shown(model.name()),
                            tokens(model.window()),
                            tokens(model.maxOutput()),
                            model.prices()));
            for (Prices.Tier tier = tierOf(model.prices()); tier != null; tier = tierOf(tier.prices())) {
                out.printf(row, cells("  above " + tokens(tier.above()), "", "", tier.prices()));
            }
        }
        out.println();
        out.println(
                "Prices are dollars per million tokens; READ and WRITE are the prompt cache's. The default model is "
                        + Models.DEFAULT_MODEL + ".");
        out.println("Models that are not listed work too, as PROVIDER/NAME. Their cost is shown as unknown.");
    }

    private static Prices.@Nullable Tier tierOf(@Nullable Prices prices) {
        return prices == null ? null : prices.longPrompt();
    }

    private static Object[] cells(String name, String window, String output, @Nullable Prices prices) {
        Stream<String> dollars = prices == null
                ? Collections.nCopies(4, "unknown").stream()
                : Stream.of(prices.input(), prices.output(), prices.cacheRead(), prices.cacheWrite5m())
                        .map(price -> price.stripTrailingZeros().toPlainString());
        return Stream.concat(Stream.of(name, window, output), dollars).toArray();
    }

    private static String tokens(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    private static ObjectNode toJson(ModelInfo model) {
        return Json.object()
                .put("name", model.name())
                .put("window", model.window())
                .put("maxOutput", model.maxOutput())
                .set("prices", model.prices() == null ? null : toJson(model.prices()));
    }

    private static ObjectNode toJson(Prices prices) {
        ObjectNode json = Json.object()
                .put("input", prices.input())
                .put("output", prices.output())
                .put("cacheRead", prices.cacheRead())
                .put("cacheWrite", prices.cacheWrite5m())
                .put("cacheWrite1h", prices.cacheWrite1h());
        Prices.Tier tier = prices.longPrompt();
        return tier == null
                ? json
                : json.set("longPrompt", toJson(tier.prices()).put("above", tier.above()));
    }
}

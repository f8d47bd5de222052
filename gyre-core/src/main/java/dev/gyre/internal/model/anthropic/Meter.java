package dev.gyre.internal.model.anthropic;

import static java.util.Objects.requireNonNull;

import dev.gyre.cost.Bill;
import dev.gyre.cost.Charge;
import dev.gyre.cost.Prices;
import dev.gyre.cost.Usage;
import dev.gyre.internal.model.catalogue.Catalogue;
import dev.gyre.internal.model.catalogue.ModelName;
import dev.gyre.internal.model.catalogue.Traits;
import dev.gyre.internal.support.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Follows the usage of one reply, and prices it. Counts are cumulative: each report replaces the fields that it has. */
final class Meter {
    private static final BigDecimal US_ONLY_SURCHARGE = new BigDecimal("1.1");

    private final ModelName name;
    private final Traits traits;
    private final Hosting hosting;
    private final Catalogue catalogue;
    private final boolean askedOneHour;
    private final boolean askedFast;
    private final ObjectNode reported = Json.object();

    Meter(
            ModelName name,
            Traits traits,
            Hosting hosting,
            Catalogue catalogue,
            boolean askedOneHour,
            boolean askedFast) {
        this.name = name;
        this.traits = traits;
        this.hosting = hosting;
        this.catalogue = catalogue;
        this.askedOneHour = askedOneHour;
        this.askedFast = askedFast;
    }

    void update(JsonNode usage) {
        for (Map.Entry<String, JsonNode> field : usage.properties()) {
            if (!field.getValue().isNull()) {
                reported.set(field.getKey(), field.getValue());
            }
        }
    }

    /** Returns the usage of the main model's last pass. The top level is the sum of all its passes. */
    Usage context() {
        JsonNode last = reported;
        for (JsonNode pass : reported.path("iterations")) {
            String type = pass.path("type").asString("");
            last = type.equals("message") || type.equals("fallback_message") ? pass : last;
        }
        return usage(last);
    }

    /** Prices each pass by itself, as each has its own model and price tier. */
    List<Charge> charges() {
        JsonNode passes = reported.path("iterations");
        if (passes.isEmpty()) {
            return reported.isEmpty() ? List.of() : List.of(charge(name, traits, usage(reported)));
        }
        List<Charge> charges = new ArrayList<>();
        long searches = usage(reported).webSearches();
        for (JsonNode pass : passes) {
            String id = Json.text(pass, "model");
            String type = pass.path("type").asString("");
            boolean main = id == null || type.equals("message") || type.equals("compaction");
            ModelName model = main ? name : new ModelName(name.provider(), requireNonNull(id));
            Usage usage = usage(pass);
            searches -= usage.webSearches();
            charges.add(charge(model, main ? traits : catalogue.traits(model), usage));
        }
        if (searches > 0) {
            charges.add(charge(name, traits, new Usage(0, 0, 0, 0, 0, searches)));
        }
        return Bill.EMPTY.plus(charges).charges();
    }

    private Charge charge(ModelName model, Traits of, Usage usage) {
        Prices prices = hosting.price(of.prices());
        String speed = Json.text(reported, "speed");
        boolean fast = model.id().equals(name.id()) && (speed == null ? askedFast : speed.equals("fast"));
        if (prices != null && fast && of.fastFactor() != null) {
            prices = prices.times(of.fastFactor());
        }
        if (prices != null && "us".equals(Json.text(reported, "inference_geo"))) {
            prices = prices.times(US_ONLY_SURCHARGE);
        }
        return new Charge(model.toString(), usage, prices == null ? null : prices.costOf(usage));
    }

    /** Writes that the server has not split by lifetime are taken to have the lifetime that was asked for. */
    private Usage usage(JsonNode json) {
        long fiveMinutes =
                json.path("cache_creation").path("ephemeral_5m_input_tokens").asLong(0);
        long oneHour =
                json.path("cache_creation").path("ephemeral_1h_input_tokens").asLong(0);
        long unsplit = Math.max(0, json.path("cache_creation_input_tokens").asLong(0) - fiveMinutes - oneHour);
        return new Usage(
                json.path("input_tokens").asLong(0),
                json.path("output_tokens").asLong(0),
                json.path("cache_read_input_tokens").asLong(0),
                fiveMinutes + (askedOneHour ? 0 : unsplit),
                oneHour + (askedOneHour ? unsplit : 0),
                json.path("server_tool_use").path("web_search_requests").asLong(0));
    }
}

package dev.gyre.testkit;

import static dev.gyre.testkit.BrokenRule.require;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One request's use of the Messages API's prompt cache: its markers, what it finds and what it writes. */
final class CacheLookup {
    private static final int MAX_MARKERS = 4;
    private static final int LOOK_BACK = 20;
    private static final int TOKENS_PER_PDF_PAGE = 1_500;
    private static final Duration FIVE_MINUTES = Duration.ofMinutes(5);
    private static final Duration HOUR = Duration.ofHours(1);

    /** A cached prefix. */
    record Entry(Instant lastUsed, Duration lifetime) {}

    /** The prompt up to the end of one block. A run of calls, or of results, shares one position. */
    private record Prefix(long fingerprint, int tokens, int position) {}

    private record Marker(int block, JsonNode control) {
        Duration lifetime() {
            return Wire.text(control, "ttl").equals("1h") ? HOUR : FIVE_MINUTES;
        }
    }

    private final MessagesRequest request;
    private final Map<Long, Entry> cache;
    private final List<Prefix> prefixes = new ArrayList<>();
    private final List<Marker> markers = new ArrayList<>();
    private final Prefix found;
    private Prefix whole = new Prefix(0, 0, 0);
    private String lastType = "";
    private int lastCacheable = -1;

    CacheLookup(MessagesRequest request, Map<Long, Entry> cache) {
        this.request = request;
        this.cache = cache;
        JsonNode body = request.body();
        dependOn(body.path("model"));
        request.loadedTools().forEach(tool -> add("tool", tool));
        dependOn(body.path("speed"));
        request.system().forEach(block -> add("system", block));
        dependOn(
                body.path("tool_choice"),
                body.path("thinking"),
                body.path("output_config").path("effort"));
        request.messages().forEach(message -> message.blocks().forEach(block -> add(message.role(), block)));
        if (body.hasNonNull("cache_control") && lastCacheable >= 0) {
            addAutomatic(new Marker(lastCacheable, body.path("cache_control")));
        }
        found = effectiveMarkers()
                .flatMap(this::reachableFrom)
                .filter(this::isCached)
                .max(Comparator.comparingInt(Prefix::tokens))
                .orElse(new Prefix(0, 0, 0));
    }

    void check() {
        require(
                markers.size() <= MAX_MARKERS,
                "",
                "A maximum of 4 blocks with cache_control may be provided. Found " + markers.size() + ".");
        Marker previous = null;
        for (Marker marker : markers) {
            BrokenRule.requireKnownFields(marker.control(), "cache_control", Set.of("type", "ttl"));
            require(
                    Wire.type(marker.control()).equals("ephemeral"),
                    "cache_control.type",
                    "Input should be 'ephemeral'");
            require(
                    Set.of("", "5m", "1h").contains(Wire.text(marker.control(), "ttl")),
                    "cache_control.ttl",
                    "Input should be '5m' or '1h'");
            if (previous != null && !previous.lifetime().equals(marker.lifetime())) {
                require(
                        previous.block() != marker.block(),
                        "cache_control.ttl",
                        "the last block has a marker with another ttl");
                require(
                        previous.lifetime().equals(HOUR),
                        "cache_control.ttl",
                        "a ttl='1h' block must not come after a ttl='5m' block");
            }
            previous = marker;
        }
    }

    Tokens tokens() {
        int written = writtenUpTo(effectiveMarkers());
        int forAnHour = writtenUpTo(
                effectiveMarkers().filter(marker -> marker.lifetime().equals(HOUR)));
        return new Tokens(whole.tokens() - found.tokens() - written, found.tokens(), written, forAnHour);
    }

    /** Writes an entry at each marker, and renews the one that was read. */
    void commit() {
        Instant now = request.incoming().time();
        cache.computeIfPresent(found.fingerprint(), (key, entry) -> new Entry(now, entry.lifetime()));
        effectiveMarkers()
                .forEach(marker ->
                        cache.put(prefixes.get(marker.block()).fingerprint(), new Entry(now, marker.lifetime())));
    }

    private int writtenUpTo(Stream<Marker> ends) {
        return Math.max(
                0,
                ends.mapToInt(marker -> prefixes.get(marker.block()).tokens())
                                .max()
                                .orElse(0)
                        - found.tokens());
    }

    private Stream<Marker> effectiveMarkers() {
        return markers.stream()
                .filter(marker ->
                        prefixes.get(marker.block()).tokens() >= request.model().shortestCachedPrefix());
    }

    private Stream<Prefix> reachableFrom(Marker marker) {
        int position = prefixes.get(marker.block()).position();
        return prefixes.subList(0, marker.block() + 1).reversed().stream()
                .takeWhile(prefix -> position - prefix.position() < LOOK_BACK);
    }

    private boolean isCached(Prefix prefix) {
        Entry entry = cache.get(prefix.fingerprint());
        return entry != null
                && entry.lastUsed()
                        .plus(entry.lifetime())
                        .isAfter(request.incoming().time());
    }

    private void addAutomatic(Marker automatic) {
        boolean alreadyThere = markers.stream()
                .anyMatch(marker ->
                        marker.block() == automatic.block() && marker.lifetime().equals(automatic.lifetime()));
        if (!alreadyThere) {
            markers.add(automatic);
        }
    }

    private void dependOn(JsonNode... settings) {
        whole = new Prefix(
                Wire.chain(whole.fingerprint(), Arrays.hashCode(settings)), whole.tokens(), whole.position());
    }

    private void add(String role, JsonNode block) {
        String json = Wire.json(MessagesRequest.unmarked(block));
        String type = Wire.type(block);
        boolean continuesRun = type.equals(lastType) && (type.equals("tool_use") || type.equals("tool_result"));
        List<JsonNode> withContent = new ArrayList<>(block.path("content").values());
        withContent.add(block);
        int tokens = Wire.tokens(json);
        for (JsonNode each : withContent) {
            tokens += mediaCorrection(each);
            if (each.hasNonNull("cache_control")) {
                markers.add(new Marker(prefixes.size(), each.path("cache_control")));
            }
        }
        if (!MessagesRequest.isThinking(block)) {
            lastCacheable = prefixes.size();
        }
        long fingerprint = Wire.chain(Wire.chain(whole.fingerprint(), role.hashCode()), json.hashCode());
        whole = new Prefix(fingerprint, whole.tokens() + tokens, whole.position() + (continuesRun ? 0 : 1));
        prefixes.add(whole);
        lastType = type;
    }

    /** Images and PDFs cost by their pixels and pages, not by the length of their base64. */
    private int mediaCorrection(JsonNode block) {
        JsonNode source = block.path("source");
        if (!Wire.type(source).equals("base64")) {
            return 0;
        }
        int cost = Wire.type(block).equals("image")
                ? Media.image(source)
                        .map(image ->
                                (int) Math.min(image.patches(), request.model().maxImageTokens()))
                        .orElse(0)
                : Media.pdf(source)
                        .map(pdf -> pdf.pages() * TOKENS_PER_PDF_PAGE)
                        .orElse(0);
        return cost - Wire.tokens(Wire.text(source, "data"));
    }
}

package dev.gyre.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Samples by figure and contender, printed as a Markdown table of medians. Lower is better in every row. */
final class Figures {
    static final String GYRE = "gyre";

    private final Map<String, Map<String, List<Double>>> samples = new LinkedHashMap<>();
    private final Set<String> contenders = new LinkedHashSet<>();

    static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    void add(String contender, Map<String, Double> figures) {
        contenders.add(contender);
        new TreeMap<>(figures)
                .forEach((figure, value) -> samples.computeIfAbsent(figure, key -> new HashMap<>())
                        .computeIfAbsent(contender, key -> new ArrayList<>())
                        .add(value));
    }

    void print() {
        List<String> peers =
                contenders.stream().filter(name -> !name.equals(GYRE)).toList();
        List<String> columns = Stream.concat(contenders.stream(), peers.stream().map(peer -> "gyre / " + peer))
                .toList();
        System.out.println("| | " + String.join(" | ", columns) + " |\n" + "|---".repeat(columns.size() + 1) + "|");
        samples.forEach((figure, row) -> {
            StringJoiner line = new StringJoiner(" | ", "| ", " |").add(figure);
            contenders.forEach(name -> line.add(row.containsKey(name) ? format(median(row.get(name))) : ""));
            peers.forEach(peer -> line.add(
                    row.containsKey(peer) && row.containsKey(GYRE)
                            ? format(median(row.get(GYRE)) / median(row.get(peer)))
                            : ""));
            System.out.println(line);
        });
    }

    private static String format(double value) {
        return BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString();
    }
}

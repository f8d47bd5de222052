package dev.gyre.bench;

import dev.gyre.internal.support.Names;
import dev.gyre.internal.support.Texts;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Runs the benchmarks that its arguments name. {@code bench/run --help} lists them. */
public final class Bench {
    private Bench() {}

    public static void main(String[] args) throws Exception {
        int runs = Integer.parseInt(setting("RUNS", "5"));
        List<Agent> agents = Arrays.stream(setting("AGENTS", "gyre,claude,pi").split(","))
                .map(name -> Names.parse(Agent.class, name, "agent"))
                .toList();
        try (Workshop workshop = new Workshop()) {
            Workloads workloads = new Workloads(workshop, setting("HTTPS", "").equals("1"));
            List<String> chosen = args.length > 0
                    ? List.of(args)
                    : List.copyOf(workloads.all().keySet()).subList(0, 6);
            Figures figures = new Figures();
            for (Agent agent : agents) {
                workloads.read(agent); // neither first-run set-up nor the server's own warm-up is timed
            }
            for (String name : chosen) {
                Workloads.Workload workload = workloads.all().get(name);
                if (workload == null) {
                    throw new IllegalArgumentException("No workload is named " + name + ". There are: "
                            + workloads.all().keySet());
                }
                for (int run = 0; run < (name.equals("cost") ? 1 : runs); run++) {
                    agents.forEach(agent -> figures.add(Names.of(agent), attempt(workload, agent, name)));
                }
            }
            figures.print();
        }
    }

    static String setting(String variable, String otherwise) {
        return System.getenv().getOrDefault(variable, otherwise);
    }

    /** An agent that does not do the work gets no figure. */
    private static Map<String, Double> attempt(Workloads.Workload workload, Agent agent, String name) {
        try {
            return workload.run(agent);
        } catch (Exception | AssertionError failure) {
            System.err.println(name + ": " + Texts.brief(Texts.describe(failure), 300));
            return Map.of();
        }
    }
}

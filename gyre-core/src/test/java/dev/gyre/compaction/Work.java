package dev.gyre.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Scripts that fill a window, and ways to see what became of it. */
final class Work {
    static final String SUMMARY = "SUMMARY-OF-WORK";

    private Work() {}

    /** Returns text of about 13 tokens a line. */
    static String prose(int id, int lines) {
        return IntStream.range(0, lines)
                .mapToObj(line -> "Note " + id + "." + line + ": the figure is " + (id * 7919 + line * 31) % 1000
                        + " and it matters a lot.")
                .collect(Collectors.joining("\n"));
    }

    /** Returns a step that reads a new file. */
    static Answer read(Project project, int id, int lines) {
        return Answer.of(
                Part.thinking("thought " + id),
                Part.call(
                        "Read",
                        "file_path",
                        project.write("n" + id + ".txt", prose(id, lines)).toString()));
    }

    static Answer[] reads(Project project, int count, int lines) {
        return IntStream.range(0, count)
                .mapToObj(id -> read(project, id, lines))
                .toArray(Answer[]::new);
    }

    /** Returns steps whose weight is in the model's prose, which only a summary or a snip can shed. */
    static Answer[] talk(int count, int lines) {
        return IntStream.range(0, count)
                .mapToObj(id -> Answer.of(
                        Part.thinking("thought " + id),
                        Part.text(prose(id, lines)),
                        Part.call("Glob", "pattern", "*.none")))
                .toArray(Answer[]::new);
    }

    /** Returns an engine that takes its model's window to be this small, and a server that holds it to that. */
    static EngineBuilder withWindow(Project project, int tokens) {
        project.model().window(tokens).replyToSummariesWith(Answer.text(SUMMARY));
        return project.engine()
                .model("claude-opus-5-5")
                .settings("{\"models\":{\"claude-opus-5-5\":{\"window\":" + tokens + "}}}");
    }

    static List<String> layers(List<Event> events) {
        return Project.only(Event.Compacted.class, events).stream()
                .map(Event.Compacted::layer)
                .toList();
    }

    static List<String> warnings(String topic, List<Event> events) {
        return Project.only(Event.Warning.class, events).stream()
                .filter(warning -> warning.topic().equals(topic))
                .map(Event.Warning::message)
                .toList();
    }

    static List<Request> summaryRequests(Project project) {
        return project.model().requests().stream()
                .filter(Request::asksForSummary)
                .toList();
    }

    /** Returns a call that reads the lines to which a stub or a note points. */
    static Answer follow(String pointer) {
        Matcher place = Pattern.compile("(/\\S+) lines (\\d+)-(\\d+)").matcher(pointer);
        assertThat(place.find()).as("a pointer in %s", pointer).isTrue();
        int first = Integer.parseInt(place.group(2));
        return Answer.call(
                "Read",
                "file_path",
                place.group(1),
                "offset",
                first,
                "limit",
                Integer.parseInt(place.group(3)) - first + 1);
    }

    static void assertCompleted(List<Event> events) {
        assertThat(Project.result(events).reason())
                .as(Project.result(events).toString())
                .isEqualTo(Result.Reason.COMPLETED);
    }
}

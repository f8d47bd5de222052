package dev.gyre.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What an engine asks of its store, and what it does when the store fails. */
class StoreUseTest {
    @RegisterExtension
    final Project project = new Project();

    private final AtomicInteger appends = new AtomicInteger();
    private final AtomicInteger syncs = new AtomicInteger();
    private final Answer first = Answer.call("Bash", "command", "echo ran >> first");
    private final Answer done = Answer.text("Done.");
    private volatile BooleanSupplier broken = () -> false;

    @Test
    void aTurnIsSyncedOnce() {
        play(UnaryOperator.identity(), first, done);
        assertThat(syncs).hasValue(1);
    }

    @Test
    void eagerFlushSyncsEveryRecord() {
        play(engine -> engine.settings("{\"eagerFlush\":true}"), first, done);
        int entries = appends.get() - 1; // the header is synced together with the first entry
        assertThat(syncs).hasValue(entries).hasValueGreaterThan(3);
    }

    @Test
    void aBareEngineStoresButNeverSyncs() {
        play(EngineBuilder::bare, first, done);
        assertThat(appends).hasValueGreaterThan(3);
        assertThat(syncs).hasValue(0);
    }

    @Test
    void aStoreThatFailsInTheMiddleOfATurnEndsItAndTheSessionResumes() {
        broken = () -> Files.exists(project.path("first"));
        Answer both = Answer.of(
                Part.call("Bash", "command", "echo ran >> first"), Part.call("Bash", "command", "touch second"));

        List<Result> results = Project.only(Result.class, play(UnaryOperator.identity(), both));

        assertThat(results).hasSize(1);
        assertThat(results.getFirst().isError()).isTrue();
        assertThat(results.getFirst().errors()).singleElement().asString().contains("The disk is full.");
        assertThat(project.model().requestCount()).isEqualTo(1);

        broken = () -> false;
        Result resumed =
                Project.result(play(engine -> engine.resume(results.getFirst().sessionId()), done));

        assertThat(resumed.isError()).isFalse();
        assertThat(project.resultOf(both).text()).contains("outcome is unknown");
        assertThat(project.path("first")).hasContent("ran");
        assertThat(project.path("second")).doesNotExist();
    }

    private List<Event> play(UnaryOperator<EngineBuilder> options, Answer... answers) {
        SessionStore store = watched(SessionStore.class, project.gyre().store());
        try (Gyre gyre =
                Gyre.builder().environment(project.environment()).store(store).build()) {
            return project.play(options.apply(gyre.engine(project.folder()).allow("Bash")), answers);
        }
    }

    /** Wraps the real store and its writers, to count their work and to make it fail. */
    private <T> T watched(Class<T> type, T real) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("append")) {
                if (broken.getAsBoolean()) {
                    throw new GyreException("The disk is full.");
                }
                appends.incrementAndGet();
            } else if (method.getName().equals("sync")) {
                syncs.incrementAndGet();
            }
            Object result = method.invoke(real, arguments);
            return result instanceof SessionWriter writer ? watched(SessionWriter.class, writer) : result;
        };
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}

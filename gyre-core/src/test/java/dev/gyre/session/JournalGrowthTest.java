package dev.gyre.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import dev.gyre.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JournalGrowthTest {
    private static final int STEPS = 100;
    private static final int CALLS_A_STEP = 10;
    private static final int BYTES_A_RECORD = 300;

    @RegisterExtension
    final Project project = new Project();

    record Job(int number) {}

    @Test
    void aThousandCallsWithMuchProgressStoreLittleButTheirMessages() throws IOException {
        Tool tool = Tool.of("Work", "Works", Job.class, (job, context) -> {
                    IntStream.range(0, 20).forEach(i -> context.progress("PROGRESS " + i));
                    return "Result " + job.number();
                })
                .readOnly();
        for (int step = 0; step < STEPS; step++) {
            project.model()
                    .reply(Answer.of(IntStream.range(0, CALLS_A_STEP)
                            .mapToObj(i -> Part.call("Work", "number", i))
                            .toArray(Part[]::new)));
        }
        String id = project.engine().tools(tool).ask("Work").sessionId();

        Request last = project.model().lastRequest();
        String journal = Files.readString(new FileSessionStore(project.gyre().home()).journalFile(id));
        assertThat(last.results()).hasSize(STEPS * CALLS_A_STEP);
        assertThat(journal).doesNotContain("PROGRESS");
        assertThat((long) journal.length())
                .isLessThan(2L * last.body().toString().length()
                        + BYTES_A_RECORD * journal.lines().count());
    }
}

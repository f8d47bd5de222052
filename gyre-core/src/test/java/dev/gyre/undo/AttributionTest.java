package dev.gyre.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.QueryEngine;
import dev.gyre.testkit.Answer;
import java.util.List;
import org.junit.jupiter.api.Test;

class AttributionTest extends UndoFixture {
    @Test
    void tellsWhichLinesChangedInWhichTurnThroughAResume() {
        project.write("a", "one\ntwo\n");
        String session;
        try (QueryEngine engine = engine().open()) {
            turn(engine, read("a"), edit("a", "one", "ONE"), edit("a", "ONE", "1"));
            session = engine.sessionId();
        }
        project.write("a", "1\ntwo\nmine\n");
        try (QueryEngine engine = engine().resume(session).open()) {
            undo(engine, turn(engine, bash("echo three >> a; echo b > b; touch gone"), bash("rm gone")));
            List<TurnChanges> turns = engine.changes();

            assertThat(turns)
                    .extracting(TurnChanges::summary)
                    .containsExactly("1 file changed, +1 -1", "2 files changed, +2 -0");
            assertThat(turns.getFirst().diff()).contains("-one\n+1\n");
            assertThat(turns.getLast().diff()).contains(" mine\n+three\n", "+b\n");
            assertThat(project.gyre().sessions().changes(session)).isEqualTo(turns);
        }
    }

    @Test
    void aCommitWithoutTheTrailerIsSentBack() throws Exception {
        byHand("git init -q; git config user.name T; git config user.email t@example.com");
        Answer bare = bash("git commit --allow-empty -m Bare");
        try (QueryEngine engine = engine().settings("{\"attribution\":{\"commit\":\"Assisted-by: Gyre\"}}")
                .open()) {
            turn(
                    engine,
                    bare,
                    bash("git commit --allow-empty -m Signed -m 'Assisted-by: Gyre'"),
                    bash("echo git commit > note; git log --format=%B > log"));
        }
        assertThat(project.model().lastRequest().system()).contains("Assisted-by: Gyre");
        assertThat(project.model().lastRequest().resultOf(bare).text()).contains("lacks the project's trailer");
        assertThat(contentOf("log").strip()).isEqualTo("Signed\n\nAssisted-by: Gyre");
    }
}

package dev.gyre;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CacheKeyTest {
    @RegisterExtension
    final Project project = new Project();

    @Test
    void eachConversationKeepsACacheKeyOfItsOwn() {
        for (int conversation = 0; conversation < 2; conversation++) {
            project.play(project.engine().model("openai/gpt-6-luna"), Answer.call("Glob", "pattern", "*"));
        }

        List<String> keys = project.model().requests().stream()
                .map(request -> request.body().path("prompt_cache_key").asString())
                .toList();
        assertThat(keys).containsExactly(keys.get(0), keys.get(0), keys.get(2), keys.get(2));
        assertThat(keys.get(0)).isNotEqualTo(keys.get(2));
    }
}

package dev.gyre.examples;

import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.tool.Description;
import java.nio.file.Path;
import java.util.List;

/** Gets the answer as a record. The record is the schema, and the model is sent back until its answer fits. */
public final class TypedAnswer {
    record Survey(
            String language,
            @Description("The command that runs all tests") String testCommand,
            List<String> modules) {}

    private TypedAnswer() {}

    public static void main(String[] args) {
        try (Gyre gyre = Gyre.create();
                QueryEngine engine = gyre.engine(Path.of(".")).open()) {
            Survey survey = engine.submitMessage("Survey this project").as(Survey.class);
            System.out.printf(
                    "%s, %d modules. Test with: %s%n",
                    survey.language(), survey.modules().size(), survey.testCommand());
        }
    }
}

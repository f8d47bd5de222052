package dev.gyre.scripts;

import dev.gyre.testkit.Answer;
import dev.gyre.testkit.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * {@code MainJob FOLDER COMMAND...} puts a failing test in the folder, and runs the command there against a scripted
 * model that reads the code, mends it and runs the test. It fails unless the test then passed.
 */
final class MainJob {
    private MainJob() {}

    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectories(Path.of(args[0]));
        Files.writeString(folder.resolve("sum.sh"), "echo $(($1 - $2))\n");
        // The README's example allows only `mvn`, so the project's test goes by that name.
        Path programs = Files.createDirectory(folder.resolve("bin"));
        Path test = programs.resolve("mvn");
        Files.writeString(test, "#!/bin/sh\n[ \"$(sh sum.sh 2 3)\" = 5 ] && echo 'The test passes.'\n");
        test.toFile().setExecutable(true);

        Answer runTest = Answer.call("Bash", "command", "mvn test");
        try (ScriptedModel model = ScriptedModel.start()) {
            model.reply(
                    Answer.call("Read", "file_path", "sum.sh"),
                    Answer.call("Edit", "file_path", "sum.sh", "old_string", " - ", "new_string", " + "),
                    runTest);
            model.replyWith(request -> Answer.text("It subtracted."));
            ProcessBuilder command = new ProcessBuilder(List.of(args).subList(1, args.length))
                    .directory(folder.toFile())
                    .inheritIO();
            command.environment().putAll(model.environment());
            command.environment().merge("PATH", programs.toString(), (path, first) -> first + ":" + path);
            int status = command.start().waitFor();
            if (status != 0) {
                throw new AssertionError("The command ended with status " + status);
            }
            String output = model.lastRequest().resultOf(runTest).text();
            if (!output.contains("The test passes.")) {
                throw new AssertionError("The test did not pass: " + output);
            }
        }
    }
}

package dev.gyre.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.run.Run;
import dev.gyre.cli.terminal.Rehearsal;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.LoopbackCertificate;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.ScriptedModel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Takes the paths that most runs take, so that the JVM can record their classes and profiles for later starts. */
record Training(DemoProject project, Invocation invocation) {
    private static final int ROUNDS = 40;
    private static final int LINES = 300;

    /** Returns the exit code of the first run that fails, or else of the last. */
    int run() throws IOException, InterruptedException {
        Files.createDirectories(project.folder().resolve(".claude"));
        Files.writeString(
                project.folder().resolve(".claude/settings.json"), "{\"permissions\":{\"deny\":[\"Read(.env)\"]}}");
        Files.writeString(project.folder().resolve("CLAUDE.md"), "---\ntags: [demo]\n---\nSee @AGENTS.md\n");
        makeRepository();
        project.model().reply(project.repair());
        scriptRoutineWork();
        int status = ask("--output-format", "stream-json", "--verbose", "--include-partial-messages");
        status = status != Invocation.SUCCESS ? status : ask("--output-format", "json", "--continue");
        status = status != Invocation.SUCCESS ? status : askOverTls();
        return status != Invocation.SUCCESS
                ? status
                : Rehearsal.run(project.folder(), project.environment(invocation), invocation.err());
    }

    /** Lays out the least that git takes for a repository. */
    private void makeRepository() throws IOException {
        Path git = project.folder().resolve(".git");
        Files.createDirectories(git.resolve("objects"));
        Files.createDirectories(git.resolve("refs"));
        Files.writeString(git.resolve("HEAD"), "ref: refs/heads/main\n");
    }

    private void scriptRoutineWork() throws IOException {
        String text = IntStream.range(0, LINES)
                .mapToObj(line -> "int value" + line + " = 0;\n")
                .collect(joining());
        for (int round = 0; round < ROUNDS; round++) {
            Path file = Files.writeString(project.folder().resolve("Sample" + round + ".java"), text);
            project.model()
                    .reply(
                            Answer.of(Part.thinking("Which line is it?"), Part.call("Read", "file_path", file)),
                            Answer.call(
                                    "Edit",
                                    "file_path",
                                    file,
                                    "old_string",
                                    "int value7 ",
                                    "new_string",
                                    "long value7 "),
                            Answer.call("Bash", "command", "cat total.sh | wc -l && " + DemoProject.TEST_COMMAND));
        }
        project.model()
                .reply(
                        Answer.of(Part.call("Glob", "pattern", "**/*.sh"), Part.call("Grep", "pattern", "total")),
                        Answer.call("Bash", "command", "echo \"$(date)\" > when.txt"),
                        Answer.call("Write", "file_path", project.folder().resolve("notes.txt"), "content", text),
                        Answer.text(text.repeat(4) + "…").pieces(8));
    }

    /** Real models are behind TLS, whose classes would otherwise be loaded the slow way in every run. */
    private int askOverTls() throws IOException, InterruptedException {
        LoopbackCertificate certificate = LoopbackCertificate.createIn(project.root());
        try (ScriptedModel secure = ScriptedModel.start(certificate)) {
            Map<String, String> environment = project.environment(invocation);
            environment.putAll(secure.environment());
            environment.put("GYRE_CA_CERTS", certificate.pem().toString());
            return ask(environment, "--model", "sonnet");
        }
    }

    private int ask(String... flags) {
        return ask(project.environment(invocation), flags);
    }

    private int ask(Map<String, String> environment, String... flags) {
        List<String> arguments =
                new ArrayList<>(List.of("-p", DemoProject.PROMPT, "--allowedTools", "Read,Edit,Write,Bash,Bash(sh *)"));
        arguments.addAll(List.of(flags));
        PrintStream discarded = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
        Invocation run = new Invocation(
                project.folder(),
                environment,
                InputStream.nullInputStream(),
                discarded,
                invocation.err(),
                invocation.ownsProcess());
        return Run.execute(run, arguments.toArray(String[]::new));
    }
}

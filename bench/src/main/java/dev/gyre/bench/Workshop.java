package dev.gyre.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.store.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A temporary folder in which benchmarks make their projects. */
final class Workshop implements AutoCloseable {
    private final Path root;

    Workshop() throws IOException {
        root = Files.createTempDirectory("gyre-bench").toRealPath();
    }

    Path newFolder() throws IOException {
        return Files.createTempDirectory(root, "d");
    }

    /** Makes a project of source files, each of which {@link #source} names. */
    Path newProject(int files, int lines) throws IOException {
        Path project = newFolder();
        for (int file = 0; file < files; file++) {
            StringBuilder text = new StringBuilder();
            for (int line = 0; line < lines; line++) {
                text.append("    int ")
                        .append(field(file, line))
                        .append("= lookUp(")
                        .append((file * 131 + line * 17) % 1000)
                        .append(", \"entry ")
                        .append(line)
                        .append("\");\n");
            }
            Files.createDirectories(source(project, file).getParent());
            Files.writeString(source(project, file), text);
        }
        return project;
    }

    static Path source(Path project, int file) {
        return project.resolve("src/p" + file / 50 + "/C" + file + ".java");
    }

    /** Returns a word that stands on one line of one file, and nowhere else. */
    static String field(int file, int line) {
        return "value" + file + "_" + line + " ";
    }

    static void execute(Path folder, List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command + " failed: " + output);
        }
    }

    @Override
    public void close() throws IOException {
        PrivateFiles.deleteTree(root);
    }
}

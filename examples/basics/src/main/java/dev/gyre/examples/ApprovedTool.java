package dev.gyre.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.Gyre;
import dev.gyre.event.Result;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionRequest;
import dev.gyre.tool.Description;
import dev.gyre.tool.Tool;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Gives the agent a tool of its own, and asks at the terminal before each use. */
public final class ApprovedTool {
    private static final BufferedReader TERMINAL = new BufferedReader(new InputStreamReader(System.in, UTF_8));

    record Entry(@Description("One sentence, for users") String text) {}

    private ApprovedTool() {}

    public static void main(String[] args) {
        Tool changelog = Tool.of("add_to_changelog", "Adds an entry to the changelog.", Entry.class, ApprovedTool::add);
        try (Gyre gyre = Gyre.create()) {
            Result result = gyre.engine(Path.of("."))
                    .tools(changelog)
                    .permissionCallback(ApprovedTool::confirm)
                    .ask("Add the last commit to the changelog");
            System.out.println(result.isError() ? result.errors() : result.text());
        }
    }

    private static String add(Entry entry) throws IOException {
        Files.writeString(
                Path.of("CHANGELOG.md"),
                "- " + entry.text() + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
        return "Added.";
    }

    private static Decision confirm(PermissionRequest request) throws IOException {
        System.out.printf(
                "Allow %s %s? [y/N] ", request.call().name(), request.call().input());
        return "y".equalsIgnoreCase(TERMINAL.readLine()) ? Decision.allow() : Decision.deny("The user said no.");
    }
}

package dev.gyre.cli.command;

import dev.gyre.cli.doctor.Checkup;
import dev.gyre.cli.doctor.Finding;
import dev.gyre.cli.io.ControlCharacters;
import dev.gyre.cli.io.Invocation;
import dev.gyre.internal.support.Names;
import dev.gyre.permission.Trust;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Says whether Gyre can work here, and what to mend if not. */
@Command(
        name = "doctor",
        description = "Check Java, settings, the key, the endpoint, the sandbox and MCP servers. Spends no tokens.")
public final class DoctorCommand implements Callable<Integer> {
    private final Invocation invocation;
    private int failures;

    @Option(names = "--model", paramLabel = "NAME", description = "Check this model in place of the configured one.")
    @Nullable
    String model;

    @Option(names = "--trust-project", description = "Use the project's own settings, and start its MCP servers.")
    boolean trustProject;

    public DoctorCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        new Checkup(invocation, trustProject ? Trust.TRUSTED : Trust.REMEMBERED, model, this::print)
                .run(Workspaces.of(invocation));
        invocation.out().println(failures == 0 ? "\nNo check failed." : "\nChecks that failed: " + failures + ".");
        return failures == 0 ? Invocation.SUCCESS : Invocation.FAILURE;
    }

    private void print(Finding finding) {
        failures += finding.grade() == Finding.Grade.FAIL ? 1 : 0;
        invocation
                .out()
                .printf(
                        "%-5s %-9s %s%n",
                        Names.of(finding.grade()),
                        finding.topic(),
                        ControlCharacters.shown(finding.text()).replace('\n', ' '));
        invocation.out().flush();
    }
}

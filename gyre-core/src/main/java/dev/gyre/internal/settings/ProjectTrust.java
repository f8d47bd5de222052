package dev.gyre.internal.settings;

import dev.gyre.error.GyreException;
import dev.gyre.permission.Trust;
import dev.gyre.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The user's lasting answer to whether a project's own files may run programs and widen permissions. */
public final class ProjectTrust {
    private static final System.Logger LOG = System.getLogger(ProjectTrust.class.getName());
    private static final String PROJECTS = "projects";
    private static final String ACCEPTED = "hasTrustDialogAccepted";

    private ProjectTrust() {}

    /**
     * Whether the user told Gyre or Claude Code to trust this folder, or one above it in the same repository. Trust
     * stops at the repository's root, so that trusting a folder of checkouts does not trust the next clone.
     */
    public static boolean isRemembered(Workspace workspace) {
        return accepts(ownFile(workspace), workspace.folder())
                || accepts(SettingsFiles.claudeState(workspace), workspace.folder());
    }

    /** Records that the user trusts the project. */
    public static void remember(Workspace workspace) {
        JsonFiles.update(
                ownFile(workspace),
                json -> json.withObjectProperty(PROJECTS)
                        .withObjectProperty(workspace.folder().toString())
                        .put(ACCEPTED, true));
    }

    /** Lists what trusting the project would switch on, a line for each thing. */
    public static List<String> wanted(Workspace workspace) {
        return Settings.load(workspace, SettingsOptions.allFiles(Trust.UNTRUSTED))
                .ignored();
    }

    private static Path ownFile(Workspace workspace) {
        return workspace.gyreHome().resolve("trust.json");
    }

    private static boolean accepts(Path file, Path project) {
        JsonNode answers;
        try {
            answers = JsonFiles.read(file).path(PROJECTS);
        } catch (GyreException e) {
            LOG.log(System.Logger.Level.WARNING, "No trust is taken from a damaged file", e);
            return false;
        }
        boolean accepted = false;
        for (Path folder = project; folder != null && !answers.isEmpty(); folder = folder.getParent()) {
            accepted |= answers.path(folder.toString()).path(ACCEPTED).booleanValue(false);
            if ((accepted && folder.equals(project)) || Files.exists(folder.resolve(".git"))) {
                return accepted;
            }
        }
        return false;
    }
}

package dev.gyre.internal.tool.shell;

import java.nio.file.Path;

/** Hears of background jobs. Each start is followed by one end, which comes on another thread. */
public interface JobListener {
    void started(String taskId, String callId, String description);

    /** Reports a job's end, with the status {@code completed}, {@code failed} or {@code stopped}. */
    void ended(String taskId, String callId, String status, Path output, String summary);
}

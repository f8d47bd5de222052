package dev.gyre.internal.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.error.GyreException;
import dev.gyre.internal.file.AtomicFiles;
import dev.gyre.internal.file.Encoding;
import dev.gyre.internal.file.Overlap;
import dev.gyre.internal.file.UnifiedDiff;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.FileState;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolException;
import dev.gyre.tool.ToolOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.OptionalLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What Write and Edit share: the checks before a change, the change itself, and its result. Thread-safe. */
final class FileChanges {
    /** A file is changed in memory. */
    static final int MAX_BYTES = 64 * 1024 * 1024;

    private static final int MAX_DIFF_CHARS = 200_000;

    /** Makes a file's new text, without a byte order mark, or throws {@link ToolException}. */
    @FunctionalInterface
    interface Rewrite {
        /** Takes null if the file does not exist. */
        String apply(@Nullable String before);
    }

    @SuppressWarnings("ArrayRecordComponent") // never compared or shared, and too large to copy
    private record Plan(byte[] content, UnifiedDiff diff, boolean creates) {}

    /** Striped by path, so that no conversation writes between another's check and its write. */
    private final ReentrantLock[] locks = new ReentrantLock[16];

    FileChanges() {
        for (int i = 0; i < locks.length; i++) {
            locks[i] = new ReentrantLock();
        }
    }

    Action action(Target target, ToolContext context, Rewrite rewrite) {
        return new Action(
                new Access.Write(target.path()),
                () -> apply(target, context, rewrite),
                () -> preview(target, context, rewrite));
    }

    private ToolOutput apply(Target target, ToolContext context, Rewrite rewrite)
            throws IOException, InterruptedException {
        ReentrantLock lock = locks[Math.floorMod(target.real().hashCode(), locks.length)];
        lock.lockInterruptibly();
        try {
            Plan plan = plan(target, context, rewrite);
            if (plan.creates() || !plan.diff().text().isEmpty()) {
                AtomicFiles.replace(target.real(), plan.content());
            }
            return ToolOutput.of(summary(target, plan))
                    .withFile(new FileState(target.real(), Fingerprint.of(plan.content()), null))
                    .withDetails(Json.object()
                            .put("filePath", target.path().toString())
                            .put("type", plan.creates() ? "create" : "update")
                            .put("diff", shown(plan.diff()))
                            .put("linesAdded", plan.diff().added())
                            .put("linesRemoved", plan.diff().removed()));
        } finally {
            lock.unlock();
        }
    }

    private static String preview(Target target, ToolContext context, Rewrite rewrite) {
        try {
            return shown(plan(target, context, rewrite).diff());
        } catch (IOException | GyreException e) {
            return ""; // the call itself will say what is wrong
        }
    }

    private static Plan plan(Target target, ToolContext context, Rewrite rewrite) throws IOException {
        OptionalLong size = target.size();
        if (size.isEmpty()) {
            String text = rewrite.apply(null);
            requireStorable(text, UTF_8);
            return new Plan(text.getBytes(UTF_8), UnifiedDiff.between(target.name(), "", text), true);
        }
        if (size.getAsLong() > MAX_BYTES) {
            throw new ToolException(target.name() + " is over " + (MAX_BYTES >> 20) + " MB, too large to change.");
        }
        if (!Files.isWritable(target.real())) {
            throw new ToolException(target.name() + " is read-only.");
        }
        byte[] old = Files.readAllBytes(target.real());
        requireKnown(target, old, context);
        Encoding.Decoded decoded =
                Encoding.decoded(old).orElseThrow(() -> new ToolException(target.name() + " is a binary file."));
        Encoding encoding = decoded.encoding();
        String before = decoded.text();
        String after = rewrite.apply(before);
        int mark = encoding.markLength();
        Overlap same = Overlap.of(before, after).wholeLines(before, after);
        requireStorable(after.substring(same.head(), after.length() - same.tail()), encoding.charset());
        boolean bringsMark = mark > 0 && after.startsWith("\uFEFF") && !before.startsWith("\uFEFF");
        byte[] body = (bringsMark ? after.substring(1) : after).getBytes(encoding.charset());
        byte[] content = mark == 0
                ? body
                : ByteBuffer.allocate(mark + body.length)
                        .put(old, 0, mark)
                        .put(body)
                        .array();
        return new Plan(content, UnifiedDiff.between(target.name(), before, after), false);
    }

    /** An empty file holds nothing that could be lost unseen. */
    private static void requireKnown(Target target, byte[] content, ToolContext context) {
        if (content.length == 0) {
            return;
        }
        FileState known = context.fileState(target.real()).orElse(null);
        if (known == null) {
            throw new ToolException("You have not read " + target.name() + ". Read it before you change it.");
        }
        if (!known.fingerprint().equals(Fingerprint.of(content))) {
            throw new ToolException(target.name() + " has changed since you read it. Read it again first.");
        }
    }

    private static void requireStorable(String text, Charset charset) {
        String stored = new String(text.getBytes(charset), charset);
        if (!stored.equals(text)) {
            throw new ToolException("The file's encoding, %s, cannot hold U+%04X. Nothing was changed."
                    .formatted(
                            charset, text.codePointAt(Overlap.of(text, stored).head())));
        }
    }

    private static String summary(Target target, Plan plan) {
        UnifiedDiff diff = plan.diff();
        if (plan.creates()) {
            return "Created " + target.name() + ".";
        }
        return diff.text().isEmpty()
                ? target.name() + " already has this content."
                : "Changed " + target.name() + " from line " + diff.firstLine() + " (+" + diff.added() + " -"
                        + diff.removed() + ").";
    }

    private static String shown(UnifiedDiff diff) {
        String text = diff.text();
        return text.length() <= MAX_DIFF_CHARS
                ? text
                : Texts.head(text, MAX_DIFF_CHARS) + "\n[The diff is cut here.]\n";
    }
}

package dev.gyre.transcript;

import dev.gyre.error.GyreException;
import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.EntryJson;
import dev.gyre.internal.journal.Replay;
import dev.gyre.internal.store.StoreRules;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.undo.ChangeLog;
import dev.gyre.session.Retention;
import dev.gyre.session.SessionInfo;
import dev.gyre.session.SessionStore;
import dev.gyre.undo.TurnChanges;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads and tidies the sessions of a store. Reading needs no hold, so it works on sessions in use. Thread-safe. */
public final class Sessions {
    private static final int TITLE_LENGTH = 80;
    private static final int MAX_RECORDS_BEFORE_TITLE = 50;

    private final SessionStore store;

    /** Works on any store. {@code Gyre.sessions()} gives the one for an application's own. */
    public Sessions(SessionStore store) {
        this.store = store;
    }

    /** Lists the latest sessions of one project, or of all if {@code folder} is null. It reads only their first records. */
    public List<SessionSummary> list(@Nullable Path folder, int limit) {
        List<SessionSummary> summaries = new ArrayList<>();
        for (SessionInfo session : store.list(folder == null ? null : RealPaths.of(folder))) {
            if (summaries.size() >= limit) {
                break;
            }
            summaries.add(new SessionSummary(session, titleOf(session.id())));
        }
        return List.copyOf(summaries);
    }

    /** Reads a whole session, and returns its size, bill and checkpoints. */
    public SessionDetails show(String id) {
        SessionInfo info = find(id);
        Replay replay = Replay.of(store, id);
        Conversation conversation = replay.conversation();
        return new SessionDetails(
                info,
                conversation.messages().size(),
                conversation.bill(),
                ChangeLog.of(store, id).checkpoints(),
                replay.damaged().stream().map(position -> position + 1).toList());
    }

    /**
     * Writes a session as Markdown, piece by piece. It has what compaction has since shed, but neither the model's
     * reasoning nor what a rewind has undone.
     */
    public void exportMarkdown(String id, Consumer<String> out) {
        out.accept(Markdown.heading(find(id)));
        Replay replay = Replay.of(store, id);
        Replay.scan(store, id, (position, entry) -> {
            if (!replay.isUndone(position)) {
                out.accept(Markdown.of(entry));
            }
        });
    }

    /** Returns what Gyre changed after each user message. */
    public List<TurnChanges> changes(String id) {
        return ChangeLog.of(store, id).byTurn(find(id).folder());
    }

    /** Deletes a session and its spilled output for good. Fails if it is open. */
    public void delete(String id) {
        store.delete(id);
    }

    /** Deletes spilled output and checkpoint content that are due. It never deletes a conversation. */
    public void prune(Retention retention) {
        retention.applyTo(store);
    }

    private SessionInfo find(String id) {
        return store.find(id).orElseThrow(() -> StoreRules.missing(id));
    }

    private String titleOf(String id) {
        StringBuilder title = new StringBuilder();
        try {
            store.read(id, 0, (position, record) -> {
                if (EntryJson.read(record).orElse(null) instanceof Entry.Appended appended
                        && appended.message().isPrompt()) {
                    title.append(Texts.brief(appended.message().text(), TITLE_LENGTH));
                }
                return title.isEmpty() && position < MAX_RECORDS_BEFORE_TITLE;
            });
        } catch (GyreException e) { // one unreadable session must not hide the others
            return "(" + Texts.describe(e) + ")";
        }
        return title.toString();
    }
}

package dev.gyre.internal.compaction.layer;

import dev.gyre.internal.support.Names;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;

/** The notes that compaction leaves in a history. Each is tagged, so that a later rewrite can tell them apart. */
public enum Notes {
    OPENING,
    SUMMARY,
    STATE,
    RECORD,
    THINKING;

    private static final String TAG_START = "context-";

    public Message of(String text) {
        return Message.note("<" + tag() + ">\n" + text + "\n</" + tag() + ">");
    }

    boolean marks(Message message) {
        return message.meta() && message.text().startsWith("<" + tag() + ">");
    }

    /** Returns whether this is a note that something else wrote. */
    static boolean isForeign(Message message) {
        return message.meta()
                && message.role() == Role.USER
                && message.blocks(Block.ToolResult.class).isEmpty()
                && !message.text().startsWith("<" + TAG_START);
    }

    private String tag() {
        return TAG_START + Names.of(this);
    }
}

package dev.gyre.internal.model.openai;

/** Takes apart content that starts with {@code <think>…</think>}, as some local servers send reasoning. A tag may be split across pieces. */
final class ThinkTags {
    private static final String OPEN = "<think>";
    private static final String CLOSE = "</think>";

    /** What a piece of content adds to the reasoning, and then to the answer. */
    record Split(String thinking, String text) {}

    private enum State {
        UNDECIDED,
        THINKING,
        ANSWERING
    }

    private State state = State.UNDECIDED;
    private String held = "";

    Split add(String piece) {
        String content = held + piece;
        held = "";
        if (state == State.UNDECIDED) {
            content = content.stripLeading();
            if (content.startsWith(OPEN)) {
                state = State.THINKING;
                content = content.substring(OPEN.length());
            } else if (OPEN.startsWith(content)) {
                held = content;
                return new Split("", "");
            } else {
                state = State.ANSWERING;
            }
        }
        return state == State.THINKING ? think(content) : new Split("", content);
    }

    private Split think(String content) {
        int end = content.indexOf(CLOSE);
        if (end >= 0) {
            state = State.ANSWERING;
            return new Split(
                    content.substring(0, end),
                    content.substring(end + CLOSE.length()).stripLeading());
        }
        int tag = content.lastIndexOf('<');
        held = tag >= 0 && CLOSE.startsWith(content.substring(tag)) ? content.substring(tag) : "";
        return new Split(content.substring(0, content.length() - held.length()), "");
    }

    /** Returns what was held back as the possible start of a tag. */
    Split rest() {
        return state == State.THINKING ? new Split(held, "") : new Split("", held);
    }
}

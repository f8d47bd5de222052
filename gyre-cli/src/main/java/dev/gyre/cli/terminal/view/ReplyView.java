package dev.gyre.cli.terminal.view;

import dev.gyre.cli.terminal.markdown.MarkdownStream;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cli.terminal.ui.Scrollback;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.model.StreamEvent;
import java.util.List;

/** The model's reply as it streams: its thinking, dimmed, and its text. */
final class ReplyView {
    private static final Line INDENT = Line.spaces(2);

    private final Scrollback scrollback;
    private MarkdownStream stream = new MarkdownStream();
    private boolean thinking;
    private boolean streamed;
    private boolean printed;
    private boolean printedText;

    ReplyView(Scrollback scrollback) {
        this.scrollback = scrollback;
    }

    void add(StreamEvent piece, int width) {
        switch (piece.kind()) {
            case TEXT -> add(piece.text(), false, width);
            case THINKING -> add(piece.text(), true, width);
            case TOOL_INPUT -> flush(true, width);
            case OTHER -> {}
        }
    }

    /** Ends the reply. Its text is printed here if none of it came in pieces. */
    void end(Message reply, int width) {
        if (!streamed) {
            add(reply.text(), false, width);
        }
        flush(!reply.blocks(Block.ToolCall.class).isEmpty(), width);
        discard();
    }

    /** Forgets what is not printed yet, and returns whether any of the reply is. */
    boolean discard() {
        boolean wasPrinted = printed;
        stream = new MarkdownStream();
        streamed = false;
        printed = false;
        printedText = false;
        return wasPrinted;
    }

    void settle(int width) {
        print(styled(stream.takeSettled(width - INDENT.width()), false));
    }

    List<Line> live(int width) {
        return styled(stream.preview(width - INDENT.width()), false);
    }

    /** Prints all that has arrived. A remark, which leads up to a call, is dimmed unless a part is printed already. */
    void flush(boolean isRemark, int width) {
        settle(width);
        print(styled(stream.rest(width - INDENT.width()), isRemark && !printedText));
        stream = new MarkdownStream();
    }

    private void add(String text, boolean isThinking, int width) {
        if (isThinking != thinking) {
            flush(false, width);
            thinking = isThinking;
        }
        streamed |= !isThinking;
        stream.append(text);
    }

    private List<Line> styled(List<Line> lines, boolean isRemark) {
        List<Line> styled = thinking
                ? Lines.restyled(lines, Theme.DIM.italic())
                : isRemark ? Lines.restyled(lines, Theme.DIM) : lines;
        return styled.stream()
                .map(line -> line.length() == 0 ? line : INDENT.plus(line))
                .toList();
    }

    private void print(List<Line> lines) {
        printed |= !lines.isEmpty();
        printedText |= !lines.isEmpty() && !thinking;
        scrollback.print(lines);
    }
}

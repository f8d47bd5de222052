package dev.gyre.cli.terminal.ui;

import dev.gyre.cli.terminal.screen.Area;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.screen.Tty;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what is on the screen and who gets each key: the oldest open question, or else the page. */
final class Stage {
    private final Tty tty;
    private final Scrollback scrollback;
    private final Deque<Question<?>> questions = new ArrayDeque<>();
    private final List<Key> typedAhead = new ArrayList<>();
    private @Nullable Page page;
    private @Nullable Key lastKey;
    private long lastKeyAt = System.nanoTime() - Duration.ofMinutes(1).toNanos();

    Stage(Tty tty, Scrollback scrollback) {
        this.tty = tty;
        this.scrollback = scrollback;
    }

    void show(Page newPage) {
        page = newPage;
        typedAhead.forEach(newPage::press);
        typedAhead.clear();
    }

    void ask(Question<?> question) {
        questions.add(question);
    }

    boolean isAnimated() {
        return !questions.isEmpty() || (page != null && page.isAnimated());
    }

    void press(Key key, long time) {
        if (key.is(Key.Kind.SUSPEND)) {
            tty.suspend();
            return;
        }
        Question<?> question = questions.stream()
                .filter(each -> !each.answer().isDone())
                .findFirst()
                .orElse(null);
        if (question != null && (key.cancels() || question.takesKeysAt(time))) {
            question.press(key);
            return;
        }
        // One key over and over is an impatient answer rather than typing, and must not put the question off for ever.
        if (question != null && !key.equals(lastKey)) {
            question.missed(time);
        }
        lastKey = key;
        lastKeyAt = time;
        if (page == null) {
            typedAhead.add(key);
        } else {
            page.press(key);
        }
    }

    void paint() {
        Area area = tty.area();
        List<Line> finished = takeReceipts(area.width());
        Question<?> question = questions.peek();
        if (question != null && question.isShown()) {
            // Other output waits, so that nothing comes between a question and its subject.
            tty.show(finished, frameOf(question, area));
            return;
        }
        if (page != null) {
            page.settle();
        }
        if (question == null) {
            finished.addAll(scrollback.take());
            tty.show(finished, page == null ? Frame.EMPTY : frameOf(page, area));
        } else {
            printSubject(question.dialog(), area);
            finished.addAll(scrollback.take());
            tty.show(finished, frameOf(question, area));
            question.shown(System.nanoTime(), lastKeyAt);
        }
    }

    private List<Line> takeReceipts(int width) {
        List<Line> receipts = new ArrayList<>();
        while (!questions.isEmpty() && questions.getFirst().answer().isDone()) {
            Question<?> closed = questions.removeFirst();
            if (closed.isShown()) {
                receipts.addAll(closed.dialog().receipt(width));
            }
        }
        return receipts;
    }

    private void printSubject(Dialog<?> dialog, Area area) {
        scrollback.paragraph(dialog.subject(area.width()));
        if (!tty.showsWholeFrames()) {
            scrollback.paragraph(dialog.frame(area).lines());
        }
    }

    private static Frame frameOf(Question<?> question, Area area) {
        Frame frame = question.dialog().frame(area.less(1)).under(List.of(Line.EMPTY));
        if (question.takesKeysAt(System.nanoTime())) {
            return frame;
        }
        // A dialog's last line names its keys, which do not work yet.
        List<Line> waiting = new ArrayList<>(Lines.restyled(frame.lines(), Theme.DIM));
        waiting.set(waiting.size() - 1, Line.EMPTY);
        return new Frame(waiting, frame.row(), frame.column());
    }

    private static Frame frameOf(Page page, Area area) {
        Frame input = page.input(area);
        int room = area.height() - input.lines().size();
        return input.under(Lines.last(room, page.activity(area)));
    }
}

package dev.gyre.internal.engine;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.loop.Inbox;
import dev.gyre.internal.message.Splicing;
import dev.gyre.internal.request.Halt;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Prompt;
import dev.gyre.message.Role;
import java.util.List;
import java.util.Optional;

/** Brings the main agent up to date before each request: settings, tools, news, notes and queued prompts. */
final class TurnInbox implements Inbox {
    private final Session session;
    private final AgentTools tools;
    private final Cancellation cancellation;

    TurnInbox(Session session, AgentTools tools, Cancellation cancellation) {
        this.session = session;
        this.tools = tools;
        this.cancellation = cancellation;
    }

    /** Splices and rewinds find a message by its id, so a prompt that is sent again, as in a retry, gets a new one. */
    Message messageOf(Prompt prompt, List<Block> content) {
        String id = prompt.id();
        boolean taken = Splicing.indexOf(id, session.journal().conversation().messages(), 0) >= 0;
        return new Message(taken ? Ids.next() : id, Role.USER, content, prompt.meta());
    }

    /** Returns why an extension refuses the prompt, if one does. */
    Optional<String> review(Message prompt) {
        return cancellation.interruptibly(() -> session.extensions().reviewPrompt(prompt));
    }

    /** Stores the prompt that starts the turn, after whatever has waited for it. */
    void storeFirst(Message prompt) {
        deliverMessages();
        store(prompt);
    }

    @Override
    public void deliver() {
        session.settings().refresh().forEach(warning -> session.events().emit(new Event.Warning("settings", warning)));
        session.outputs().upload();
        deliverMessages();
        session.prefix()
                .update(
                        tools.refresh(),
                        session.turn().scope().requester().model().defersTools());
    }

    @Override
    public boolean awaitInput() {
        try {
            return session.subagents().awaitReport(session.mailbox()::hasPrompts)
                    || session.mailbox().hasPrompts();
        } catch (InterruptedException e) {
            throw Halt.interrupted();
        }
    }

    @Override
    public Optional<String> stopReason() {
        return session.mailbox().stopReason();
    }

    private void deliverMessages() {
        session.news().check();
        for (Prompt queued : session.mailbox().takePrompts()) {
            try {
                Message prompt = messageOf(queued, session.turn().attachments().addTo(queued));
                review(prompt).ifPresentOrElse(this::refuse, () -> store(prompt));
            } catch (GyreException unusable) {
                refuse(Texts.describe(unusable));
            }
        }
        session.subagents().reportsDelivered();
        session.mailbox().storeNotes();
    }

    private void store(Message prompt) {
        session.journal().append(new Entry.Appended(prompt));
        session.extensions().promptStored(prompt);
    }

    private void refuse(String reason) {
        session.events().emit(new Event.Warning("prompt_refused", "A queued prompt was dropped: " + reason));
    }
}

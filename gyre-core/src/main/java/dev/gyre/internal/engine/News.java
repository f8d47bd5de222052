package dev.gyre.internal.engine;

import dev.gyre.event.Event;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.support.StateKeys;
import dev.gyre.permission.PermissionMode;
import java.time.LocalDate;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Tells the model what has changed since its system prompt was fixed: the date, the folder, and plan mode. */
final class News {
    private static final String PLAN_ON =
            "Plan mode is on. Read and think, but change nothing. When you have a plan, present it with ExitPlanMode.";

    private final Session session;
    private PermissionMode announced;

    News(Session session) {
        this.session = session;
        this.announced = session.permissions().mode();
    }

    /** Takes the mode as it is now for the one that the caller knows. */
    void modeIsKnown() {
        announced = session.permissions().mode();
    }

    void check() {
        PermissionMode mode = session.permissions().mode();
        if (mode != announced) {
            announced = mode;
            session.events().emit(new Event.ModeChanged(mode));
        }
        String date = LocalDate.now(session.workspace().clock()).toString();
        String folder = session.workspace().folder().toString();
        tellIfChanged(StateKeys.DATE, date, date, "The date is now " + date + ".");
        tellIfChanged(StateKeys.FOLDER, folder, folder, "The project is now in " + folder + ".");
        boolean plans = mode == PermissionMode.PLAN;
        tellIfChanged(
                StateKeys.PLAN_MODE,
                String.valueOf(plans),
                "false",
                plans ? PLAN_ON : "Plan mode is off. You may make changes.");
    }

    /** The model knows the initial value without being told. */
    private void tellIfChanged(String key, String value, String initial, String note) {
        Optional<String> known = session.journal().conversation().recall(key).map(JsonNode::stringValue);
        if (!value.equals(known.orElse(initial))) {
            session.mailbox().tell(note);
        }
        if (!known.equals(Optional.of(value))) {
            session.journal().append(new Entry.Remembered(key, JsonNodeFactory.instance.stringNode(value)));
        }
    }
}

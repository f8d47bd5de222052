package dev.gyre.cli.terminal.question;

import dev.gyre.cli.terminal.dialog.Choice;
import dev.gyre.cli.terminal.dialog.Option;
import dev.gyre.cli.terminal.ui.Ui;
import dev.gyre.internal.support.Json;
import dev.gyre.mcp.Elicitation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts an MCP server's question: first whether to answer at all, then each field of its form. */
public final class ServerQuestions implements Elicitation.Callback {
    private final Ui ui;

    public ServerQuestions(Ui ui) {
        this.ui = ui;
    }

    @Override
    public Elicitation.Answer ask(Elicitation question) throws InterruptedException {
        JsonNode schema = question.schema();
        List<Option<Elicitation.Answer>> options = List.of(
                Option.of("y", "Yes", Elicitation.Answer.ACCEPT), Option.of("n", "No", Elicitation.Answer.DECLINE));
        String text = question.message() + (question.url() == null ? "" : "\n" + question.url());
        Elicitation.Answer consent = ui.ask(new Choice<>(
                        schema == null ? "Will you open this page yourself?" : "Answer the server?",
                        options,
                        Elicitation.Answer.CANCEL)
                .about(Card.of("The MCP server " + question.server() + " asks", text)));
        return schema == null || consent.action() != Elicitation.Action.ACCEPT ? consent : fillIn(schema);
    }

    private Elicitation.Answer fillIn(JsonNode schema) throws InterruptedException {
        ObjectNode form = Json.object();
        List<String> required = Json.list(schema.path("required"), JsonNode::asString);
        for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
            Optional<JsonNode> value =
                    new FormField(property.getKey(), property.getValue(), required.contains(property.getKey())).ask(ui);
            if (value.isEmpty()) {
                return Elicitation.Answer.CANCEL;
            } else if (!value.get().isMissingNode()) {
                form.set(property.getKey(), value.get());
            }
        }
        return Elicitation.Answer.accept(form);
    }
}

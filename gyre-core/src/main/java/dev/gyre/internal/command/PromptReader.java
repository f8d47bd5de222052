package dev.gyre.internal.command;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.extension.Command;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.loop.DirectCall;
import dev.gyre.internal.loop.Scope;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Prompt;
import dev.gyre.tool.ToolOutput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out what a prompt asks for: a slash command, a shell command, or a message for the model. */
public final class PromptReader {
    private static final Pattern SLASH_COMMAND = Pattern.compile("/([\\w:.-]+)(?:\\s+(.*))?", Pattern.DOTALL);

    private final Scope scope;
    private final Map<String, Command> commands;
    private final Attachments attachments;
    private final Consumer<String> notes;
    private final boolean shellEscapes;

    /**
     * Works for one turn.
     *
     * @param notes takes what the model is to be told with its next request
     * @param shellEscapes whether {@code !command} runs a command
     */
    public PromptReader(
            Scope scope,
            Map<String, Command> commands,
            Attachments attachments,
            Consumer<String> notes,
            boolean shellEscapes) {
        this.scope = scope;
        this.commands = commands;
        this.attachments = attachments;
        this.notes = notes;
        this.shellEscapes = shellEscapes;
    }

    public Command.Outcome read(Prompt prompt) {
        String text = prompt.text().strip();
        Matcher slash = SLASH_COMMAND.matcher(text);
        if (prompt.origin() != Prompt.Origin.LITERAL && !prompt.meta() && slash.matches()) {
            Command command = commands.get(slash.group(1));
            if (command != null) {
                return run(command, requireNonNullElse(slash.group(2), ""), prompt);
            } else if (slash.group(2) == null && !Files.exists(Path.of(text))) {
                throw new GyreException("There is no command " + text + ". /help lists them.");
            }
        }
        if (prompt.origin() == Prompt.Origin.LOCAL && shellEscapes && text.startsWith("!") && text.length() > 1) {
            return runInShell(text.substring(1).strip());
        }
        return new Command.Expansion(attachments.addTo(prompt), null, List.of(), List.of());
    }

    private Command.Outcome run(Command command, String arguments, Prompt prompt) {
        if (prompt.origin() == Prompt.Origin.REMOTE && !command.remoteSafe()) {
            throw new GyreException("/" + command.name() + " is not available to remote input.");
        }
        Command.Outcome outcome = command.handler().run(arguments);
        if (!(outcome instanceof Command.Expansion expansion)) {
            return outcome;
        }
        List<Block> content = new ArrayList<>(expansion.content());
        prompt.content().stream()
                .filter(block -> !(block instanceof Block.Text))
                .forEach(content::add);
        Prompt expanded = new Prompt(prompt.id(), content, prompt.meta(), prompt.origin(), prompt.query());
        return new Command.Expansion(
                attachments.addTo(expanded), expansion.model(), expansion.allow(), expansion.deny());
    }

    private Command.Output runInShell(String command) {
        ToolOutput output = DirectCall.unlessDenied(scope, "Bash", Json.object().put("command", command));
        output.state().forEach((key, value) -> scope.journal().append(new Entry.Remembered(key, value)));
        notes.accept("The user ran this in the shell:\n" + command + "\nIts output:\n" + output.text());
        return new Command.Output(output.text());
    }
}

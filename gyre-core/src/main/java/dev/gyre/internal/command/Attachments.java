package dev.gyre.internal.command;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.loop.DirectCall;
import dev.gyre.internal.loop.Scope;
import dev.gyre.internal.media.Images;
import dev.gyre.internal.message.BlockJson;
import dev.gyre.internal.message.ValidHistory;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Prompt;
import dev.gyre.tool.ToolOutput;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Readies a prompt's content: images are brought within the API's limits, and {@code @path} attaches a file. */
public final class Attachments {
    private static final Pattern MENTION = Pattern.compile("(?<!\\S)@(?:\"([^\"\\n]+)\"|(\\S+?)[.,;:!?)]*(?!\\S))");
    private static final int MAX_MENTIONS = 50;

    private final Scope scope;
    private final Consumer<String> notes;
    private final boolean mentions;

    /**
     * Works for one turn.
     *
     * @param notes takes what the model is to be told with its next request
     * @param mentions whether {@code @path} attaches a file
     */
    public Attachments(Scope scope, Consumer<String> notes, boolean mentions) {
        this.scope = scope;
        this.notes = notes;
        this.mentions = mentions;
    }

    /** Returns the content to store. Attached files reach the model as notes, so the prompt stays the user's own words. */
    public List<Block> addTo(Prompt prompt) {
        List<Block> content = new ArrayList<>(ValidHistory.sendable(prompt.content()));
        if (content.isEmpty()) {
            throw new GyreException("The prompt is empty.");
        }
        content.replaceAll(Attachments::checked);
        if (prompt.origin() == Prompt.Origin.LOCAL && mentions) {
            MENTION.matcher(prompt.text())
                    .results()
                    .map(mention -> mention.group(1) != null ? mention.group(1) : mention.group(2))
                    .distinct()
                    .flatMap(name -> existingFile(name).stream())
                    .limit(MAX_MENTIONS)
                    .forEach(file -> content.addAll(attach(file)));
        }
        return content;
    }

    private static Block checked(Block block) {
        return switch (block) {
            case Block.Image image -> Images.fit(decode(image));
            case Block.Text text -> text;
            case Block.Document document -> document;
            case Block.Native other
            when Set.of("image", "document", "search_result")
                    .contains(other.json().path("type").asString("")) -> other;
            default ->
                throw new GyreException("A prompt can hold only text, images and documents, not "
                        + BlockJson.write(block).path("type") + ".");
        };
    }

    private static byte[] decode(Block.Image image) {
        try {
            return Base64.getMimeDecoder().decode(image.data());
        } catch (IllegalArgumentException e) {
            throw new GyreException("An image in the prompt is not valid base64.", e);
        }
    }

    private Optional<Path> existingFile(String name) {
        try {
            return Optional.of(scope.toolbox().workspace().resolve(name)).filter(Files::isRegularFile);
        } catch (InvalidPathException notAFile) {
            return Optional.empty();
        }
    }

    /** Reads a file as the Read tool would, under the same rules. Returns the blocks that are not text. */
    private List<Block> attach(Path file) {
        ToolOutput output = DirectCall.ifAllowed(scope, "Read", Json.object().put("file_path", file.toString()));
        if (output.isError()) {
            scope.outlet().emit(new Event.Warning("attachment", file + " was not attached. " + output.text()));
            return List.of();
        }
        notes.accept("The user attached " + file + ":\n" + output.text());
        scope.journal().append(new Entry.FilesKnown(output.files()));
        return output.content().stream()
                .filter(block -> !(block instanceof Block.Text))
                .toList();
    }
}

package dev.gyre.internal.settings;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;

/** A layer with its last good content, and what is needed to notice that its file changed. Not thread-safe. */
final class WatchedLayer {
    private Layer layer;
    private List<Object> stamp = List.of();

    private WatchedLayer(Layer layer) {
        this.layer = layer;
    }

    /** Reads a file, which need not exist yet. */
    static WatchedLayer ofFile(Layer.Source source, Path file) {
        WatchedLayer watched = new WatchedLayer(new Layer(source, file, Json.object()));
        watched.reload();
        return watched;
    }

    /** Reads an option's value, which is JSON or else the path of a file that must exist. */
    static WatchedLayer ofOption(Layer.Source source, String value, Workspace workspace) {
        Layer given = new Layer(source, null, Json.object());
        if (value.stripLeading().startsWith("{")) {
            return new WatchedLayer(given.with(SettingsText.parse(value, given.name())));
        }
        Path file = workspace.resolve(value);
        if (!Files.exists(file)) {
            throw new GyreException(given.name() + " is neither a JSON object nor a file: " + file + " is missing.");
        }
        return ofFile(source, file);
    }

    Layer layer() {
        return layer;
    }

    /** Reads the file again if it changed, and says whether it did. Each bad version of the file throws once. */
    boolean reload() {
        Path file = layer.file();
        if (file == null) {
            return false;
        }
        List<Object> previous = stamp;
        stamp = stampOf(file);
        if (stamp.equals(previous)) {
            return false;
        }
        String text = JsonFiles.text(file);
        if (text.isBlank() && !stamp.isEmpty() && !layer.json().isEmpty()) {
            // Many editors empty a file before they write it, and that moment must not lift its deny rules.
            throw new GyreException(file + " is empty. Delete it or write {} to drop its settings.");
        }
        layer = layer.with(SettingsText.parse(text, layer.name()));
        return true;
    }

    private static List<Object> stampOf(Path file) {
        if (!Files.exists(file)) {
            return List.of();
        }
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
            return Arrays.asList(now.lastModifiedTime(), now.size(), now.fileKey());
        } catch (IOException e) {
            return List.of(e.getClass()); // reading the file will report the cause
        }
    }
}

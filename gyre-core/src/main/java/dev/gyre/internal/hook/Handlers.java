package dev.gyre.internal.hook;

import dev.gyre.error.GyreException;
import dev.gyre.hook.Hook;
import dev.gyre.hook.HookEvent;
import dev.gyre.internal.settings.Layer;
import dev.gyre.internal.settings.RuleText;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.tool.Input;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The hooks in force under one state of the settings.
 *
 * @param layers what they were read from
 * @param unknownEvents events that the settings name and Gyre never fires
 */
record Handlers(List<Layer> layers, List<Handler> all, Set<String> unknownEvents) {
    /** @throws GyreException if a hook is malformed: it may be a guard, so it cannot just be skipped */
    static Handlers read(List<Layer> layers, List<Hook> callbacks) {
        Handlers handlers = new Handlers(layers, new ArrayList<>(), new TreeSet<>());
        boolean noManaged = flag(layers, "disableAllHooks", true);
        boolean noOthers =
                noManaged || flag(layers, "disableAllHooks", false) || flag(layers, "allowManagedHooksOnly", true);
        for (Layer layer : layers) {
            if (layer.json().has("hooks") && !(layer.source() == Layer.Source.MANAGED ? noManaged : noOthers)) {
                handlers.add(layer);
            }
        }
        for (Hook callback : callbacks) {
            handlers.all.add(Handler.of(callback));
        }
        return handlers;
    }

    /** Returns the value from the strongest of the managed layers, or of the others. */
    private static boolean flag(List<Layer> layers, String key, boolean managed) {
        boolean value = false;
        for (Layer layer : layers) {
            if ((layer.source() == Layer.Source.MANAGED) == managed) {
                value = layer.json().path(key).asBoolean(value);
            }
        }
        return value;
    }

    private void add(Layer layer) {
        for (Map.Entry<String, JsonNode> entry : layer.json().path("hooks").properties()) {
            try {
                HookEvent.of(entry.getKey())
                        .ifPresentOrElse(
                                event -> addGroups(event, entry.getValue(), layer),
                                () -> unknownEvents.add(entry.getKey()));
            } catch (GyreException e) {
                throw new GyreException(layer.name() + ", hooks." + entry.getKey() + ": " + e.getMessage(), e);
            }
        }
    }

    private void addGroups(HookEvent event, JsonNode groups, Layer layer) {
        if (!groups.isArray()) {
            throw new GyreException("Expected a list of {\"matcher\": ..., \"hooks\": [...]}.");
        }
        for (JsonNode group : groups) {
            Input fields = new Input(group);
            Predicate<String> matcher =
                    Handler.matcher(fields.optionalText("matcher").orElse(""));
            for (Input hook : fields.list("hooks")) {
                all.add(handler(event, matcher, hook, layer));
            }
        }
    }

    private static Handler handler(HookEvent event, Predicate<String> matcher, Input hook, Layer layer) {
        String type = hook.optionalText("type").orElse("command");
        Handler.Body body = type.equalsIgnoreCase("command")
                ? new Handler.Command(hook.text("command"), arguments(hook))
                : new Handler.Unsupported(type);
        String what = body instanceof Handler.Command command ? Texts.brief(command.command(), 80) : type;
        return new Handler(
                event,
                event.id() + " hook `" + what + "` (set in " + layer.name() + ")",
                matcher,
                hook.optionalText("if").map(rule -> RuleText.parse(rule).text()).orElse(""),
                timeout(event, hook.json().path("timeout")),
                hook.flag("async", false),
                hook.optionalText("onFailure").orElse("").equalsIgnoreCase("block"),
                body);
    }

    private static @Nullable List<String> arguments(Input hook) {
        if (!hook.json().hasNonNull("args")) {
            return null;
        }
        return hook.list("args").stream()
                .map(argument -> argument.json().asString(""))
                .toList();
    }

    private static Duration timeout(HookEvent event, JsonNode seconds) {
        if (seconds.isMissingNode() || seconds.isNull()) {
            return Handler.defaultTimeout(event);
        }
        if (!seconds.isNumber() || seconds.doubleValue() <= 0) {
            throw Input.invalid("timeout", "must be a number of seconds above 0");
        }
        return Duration.ofNanos((long) (seconds.doubleValue() * 1e9));
    }
}

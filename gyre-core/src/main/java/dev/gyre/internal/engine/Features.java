package dev.gyre.internal.engine;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.agent.Subagents;
import dev.gyre.internal.hook.Hooks;
import dev.gyre.internal.prompt.NestedInstructions;
import dev.gyre.internal.skill.Memory;
import dev.gyre.internal.skill.Skills;
import dev.gyre.internal.undo.Checkpoints;
import java.util.Optional;

/** Lists what a conversation is made of beside its loop. Earlier extensions wrap later ones. */
final class Features {
    private Features() {}

    static void install(Session session) {
        ExtensionContext context = new SessionContext(session);
        Extensions extensions = session.extensions();
        // Outside the hooks, so that what a hook does to a file, such as formatting it, can be undone with the call.
        extensions.add(new Checkpoints(
                context,
                path -> session.permissions().readable().test(path),
                () -> session.settings().merged()));
        Hooks hooks = extensions.add(new Hooks(
                context,
                session.settings(),
                session.options().hooks,
                session.permissions()::matches,
                session.outputs()::newFile));
        extensions.add(new BuiltInTools(session, hooks::environment));
        for (Extension.Factory factory : session.options().extensions) {
            extensions.add(factory.create(context));
        }
        extensions.add(new Skills(context, session.options().skills));
        extensions.add(new Memory(context));
        extensions.add(subagents(session, context));
        extensions.add(new NestedInstructions(context, session.prompts().contextOptions()));
    }

    /** The main agent's definition chooses the model, unless the caller has. */
    private static Subagents subagents(Session session, ExtensionContext context) {
        Options options = session.options();
        Subagents subagents = new Subagents(
                context,
                new Scopes(session),
                new Subagents.Options(options.agents, options.mainAgent, options.coordinator));
        Optional<AgentDefinition> main = subagents.mainAgent();
        if (options.modelName == null && options.model == null) {
            main.map(AgentDefinition::model).ifPresent(session.models()::choose);
        }
        return subagents;
    }
}

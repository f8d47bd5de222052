package dev.gyre.cli.host;

import dev.gyre.internal.hook.PermissionJson;
import dev.gyre.internal.support.Json;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionCallback;
import dev.gyre.permission.PermissionRequest;
import tools.jackson.databind.node.ObjectNode;

/** Puts permission questions to the host, as {@code can_use_tool}. */
record HostPermissions(HostLink link) implements PermissionCallback {
    @Override
    public Decision decide(PermissionRequest request) throws InterruptedException {
        ObjectNode question = Json.object()
                .put("tool_name", request.call().name())
                .put("tool_use_id", request.call().id())
                .put("decision_reason", request.reason())
                .set("input", request.call().input())
                .set("permission_suggestions", Json.array(request.suggestions(), PermissionJson::toJson));
        if (request.agentId() != null) {
            question.put("agent_id", request.agentId());
        }
        try {
            return PermissionJson.decision(link.ask("can_use_tool", question));
        } catch (HostLink.ClosedException gone) {
            return new Decision.Deny(String.valueOf(gone.getMessage()), true);
        }
    }
}

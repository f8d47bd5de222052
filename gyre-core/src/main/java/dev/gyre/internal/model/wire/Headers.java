package dev.gyre.internal.model.wire;

import dev.gyre.error.GyreException;
import dev.gyre.internal.model.http.Request;
import dev.gyre.workspace.Workspace;
import java.util.HashMap;
import java.util.Map;

/** Header values that come from users. A complaint about one never quotes it. */
public final class Headers {
    private static final int SHORTEST_SECRET = 8;

    private Headers() {}

    /** Returns a key or a token without the space around it, if a header can carry it. */
    public static String secret(String value, String source) {
        String secret = value.strip();
        if (secret.isEmpty() || !isPrintable(secret)) {
            throw new GyreException(source + " must be one line of printable ASCII.");
        }
        return secret;
    }

    /** Reads a variable that holds one {@code Name: value} a line. */
    public static Map<String, String> custom(Workspace workspace, String variable) {
        String lines = workspace.environment().get(variable);
        if (lines == null) {
            return Map.of();
        }
        Map<String, String> headers = new HashMap<>();
        for (String line :
                lines.lines().map(String::strip).filter(line -> !line.isEmpty()).toList()) {
            String[] parts = line.split("\\s*:\\s*", 2);
            if (parts.length < 2 || !parts[0].matches("[\\w.-]+") || !isPrintable(parts[1])) {
                throw new GyreException("Each line of " + variable + " must be 'Name: value', in printable ASCII.");
            }
            headers.put(parts[0], parts[1]);
        }
        return headers;
    }

    /** Hides the credentials of a request in text that its server wrote. */
    static String hideSecrets(String text, Request request) {
        String hidden = text;
        for (Map.Entry<String, String> header : request.headers().entrySet()) {
            String secret = header.getValue().replaceFirst("^Bearer ", "");
            if (secret.length() >= SHORTEST_SECRET && header.getKey().matches("(?i).*(auth|key|token|secret).*")) {
                hidden = hidden.replace(secret, "[hidden]");
            }
        }
        return hidden;
    }

    private static boolean isPrintable(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }
}

package dev.gyre.internal.mcp.offer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.support.Texts;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Gives tools names that every model API takes. A name that was given once never comes to mean another tool, since
 * permission rules and the history go by names. For one thread at a time.
 */
final class ToolNames {
    private static final int MAX_LENGTH = 64;
    private static final int MAX_SERVER_LENGTH = 40;
    private static final int HASH_LENGTH = 8;
    private static final Pattern ILLEGAL = Pattern.compile("[^A-Za-z0-9_-]");

    private final Map<String, String> servers = new HashMap<>();
    private final Map<List<String>, String> tools = new HashMap<>();
    private final Set<String> taken = new HashSet<>();

    /** Lets the names that need no change go first, so that they keep them whatever the order. */
    void reserveServers(Collection<String> names) {
        names.stream().filter(name -> name.equals(legalServer(name))).forEach(this::prefix);
    }

    void reserveTools(String server, Collection<String> names) {
        names.stream().filter(name -> name.equals(legal(name))).forEach(name -> of(server, name));
    }

    String of(String server, String tool) {
        return tools.computeIfAbsent(List.of(server, tool), key -> claim(plain(server, tool), tool, MAX_LENGTH));
    }

    /** Returns the name that a user would expect, which may be too long or taken. */
    String plain(String server, String name) {
        return prefix(server) + legal(name);
    }

    private String prefix(String server) {
        return "mcp__" + servers.computeIfAbsent(server, name -> claim(legalServer(name), name, MAX_SERVER_LENGTH))
                + "__";
    }

    private String claim(String wanted, String original, int maxLength) {
        String name = wanted;
        for (String seed = original; name.isEmpty() || name.length() > maxLength || !taken.add(name); seed += "+") {
            String hash =
                    UUID.nameUUIDFromBytes(seed.getBytes(UTF_8)).toString().substring(0, HASH_LENGTH);
            name = Texts.head(wanted, maxLength - HASH_LENGTH - 1) + "-" + hash;
        }
        return name;
    }

    /** Two underscores end the server's part, so a rule for the server {@code a} would also cover {@code a__b}. */
    private static String legalServer(String name) {
        return legal(name).replaceAll("_+", "_").replaceFirst("_$", "");
    }

    private static String legal(String name) {
        return ILLEGAL.matcher(name).replaceAll("_");
    }
}

package dev.gyre.internal.mcp.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.internal.file.Wildcard;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A web address with stars. Each part is matched by itself, so a star in the host never reaches into the path. */
record UrlPattern(String scheme, String authority, String path) {
    private static final Pattern PARTS = Pattern.compile("([\\w*]+)://([^/?#@\\s]+)(/[^#\\s]*)?");

    static UrlPattern parse(String text) {
        Matcher parts = PARTS.matcher(text.equals("*") ? "*://*" : text);
        if (!parts.matches()) {
            throw new GyreException("A serverUrl must have the form https://host/path.");
        }
        return new UrlPattern(
                parts.group(1).toLowerCase(Locale.ROOT),
                canonical(parts.group(2)),
                decoded(requireNonNullElse(parts.group(3), "*")));
    }

    private static String decoded(String path) {
        try {
            return URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new GyreException("A % in a serverUrl must be followed by two hexadecimal digits.", e);
        }
    }

    /** With {@code anyPort}, a pattern that names no port covers them all, and otherwise only the scheme's own. */
    boolean matches(URI url, boolean anyPort) {
        String protocol = url.getScheme().toLowerCase(Locale.ROOT);
        String host = canonical(url.getHost());
        int usualPort = protocol.equals("https") ? 443 : 80;
        int port = url.getPort() < 0 ? usualPort : url.getPort();
        boolean sameServer =
                fits(authority, host + ":" + port) || ((anyPort || port == usualPort) && fits(authority, host));
        String query = path.contains("?") && url.getQuery() != null ? "?" + url.getQuery() : "";
        return fits(scheme, protocol) && sameServer && fits(path, resolvedPath(url) + query);
    }

    /** Returns the path as a server would read it: decoded, and with its dot segments followed. */
    private static String resolvedPath(URI url) {
        Deque<String> segments = new ArrayDeque<>();
        for (String segment : url.getPath().split("/", -1)) {
            if (segment.equals("..")) {
                segments.pollLast();
            } else if (!segment.isEmpty() && !segment.equals(".")) {
                segments.add(segment);
            }
        }
        return "/" + String.join("/", segments) + (url.getPath().endsWith("/") && !segments.isEmpty() ? "/" : "");
    }

    private static String canonical(String authority) {
        return authority.toLowerCase(Locale.ROOT).replaceFirst("\\.(?=:|$)", "");
    }

    private static boolean fits(String pattern, String text) {
        return Wildcard.TEXT.matches(pattern, text);
    }
}

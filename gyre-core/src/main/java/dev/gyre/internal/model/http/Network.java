package dev.gyre.internal.model.http;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.workspace.Workspace;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a conversation reaches other hosts.
 *
 * @param noProxy the hosts, domains and IPv4 ranges that are reached directly, as in {@code NO_PROXY}
 * @param extraCertificates a PEM file of authorities to trust beside the JDK's
 */
public record Network(
        @Nullable URI httpProxy,
        @Nullable URI httpsProxy,
        List<String> noProxy,
        @Nullable Path extraCertificates) {

    public static Network of(Workspace workspace) {
        String noProxy = first(workspace, "no_proxy", "NO_PROXY");
        String certificates = first(workspace, "GYRE_CA_CERTS", "NODE_EXTRA_CA_CERTS");
        return new Network(
                proxy(workspace, "http_proxy", "HTTP_PROXY"),
                proxy(workspace, "https_proxy", "HTTPS_PROXY"),
                noProxy == null
                        ? List.of()
                        : List.of(noProxy.toLowerCase(Locale.ROOT)
                                .replace(' ', ',')
                                .split(",")),
                certificates == null ? null : workspace.resolve(certificates));
    }

    /** Returns the proxy for an address, or null to connect directly, as is always done for loopback. */
    public @Nullable URI proxyFor(URI target) {
        boolean secure = "https".equalsIgnoreCase(target.getScheme());
        URI proxy = secure ? httpsProxy : httpProxy;
        if (proxy == null) {
            return null;
        }
        String host = requireNonNullElse(target.getHost(), "").toLowerCase(Locale.ROOT);
        int port = portOf(target);
        boolean direct = host.equals("localhost")
                || host.equals("[::1]")
                || inRange(host, "127.0.0.0/8")
                || noProxy.stream().anyMatch(entry -> covers(entry, host, port));
        return direct ? null : proxy;
    }

    /** Returns the same as {@link #proxyFor}, for a library that uses the JDK's connections. It has no password. */
    public Proxy jdkProxyFor(URI target) {
        URI proxy = proxyFor(target);
        return proxy == null
                ? Proxy.NO_PROXY
                : new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.getHost(), portOf(proxy)));
    }

    /** Returns the port that an address names, or else that of its scheme. */
    public static int portOf(URI address) {
        int usual = "https".equalsIgnoreCase(address.getScheme()) ? 443 : 80;
        return address.getPort() < 0 ? usual : address.getPort();
    }

    private static boolean covers(String entry, String host, int port) {
        String domain = entry.replaceFirst("^\\*?\\.", "").replaceFirst(":" + port + "$", "");
        return entry.equals("*")
                || host.equals(domain)
                || host.equals("[" + domain + "]")
                || (!domain.isEmpty() && host.endsWith("." + domain))
                || inRange(host, entry);
    }

    private static boolean inRange(String host, String range) {
        String address = "\\d{1,3}(\\.\\d{1,3}){3}";
        if (!host.matches(address) || !range.matches(address + "/([12]?\\d|3[012])")) {
            return false;
        }
        int slash = range.indexOf('/');
        int free = 32 - Integer.parseInt(range.substring(slash + 1));
        return bits(host) >> free == bits(range.substring(0, slash)) >> free;
    }

    private static long bits(String address) {
        return Arrays.stream(address.split("\\.")).mapToLong(Long::parseLong).reduce(0, (high, low) -> high << 8 | low);
    }

    private static @Nullable URI proxy(Workspace workspace, String lowerCase, String upperCase) {
        String value = first(workspace, lowerCase, upperCase);
        if (value == null) {
            return null;
        }
        // Neither the value nor the parser's complaint is shown, as the value may hold a password.
        String complaint = upperCase + " must be an address such as http://proxy.example.com:8080.";
        try {
            URI proxy = new URI(value.contains("://") ? value : "http://" + value);
            if (proxy.getHost() == null || !List.of("http", "https").contains(proxy.getScheme())) {
                throw new GyreException(complaint);
            }
            return proxy;
        } catch (URISyntaxException e) {
            throw new GyreException(complaint);
        }
    }

    private static @Nullable String first(Workspace workspace, String name, String otherName) {
        String value = workspace.variable(name).orElse(workspace.environment().get(otherName));
        return value == null || value.isBlank() ? null : value.strip();
    }

    // These two are written out because linking a record's own adds about 20 ms to the first request.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Network network && parts().equals(network.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    private List<@Nullable Object> parts() {
        return Arrays.asList(httpProxy, httpsProxy, noProxy, extraCertificates);
    }

    @Override
    public String toString() {
        return "Network"; // a proxy's address may hold a password
    }
}

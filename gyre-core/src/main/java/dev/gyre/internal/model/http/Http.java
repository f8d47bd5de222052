package dev.gyre.internal.model.http;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The HTTP client that all conversations share. Conversations with the same {@link Network} share connections.
 *
 * <p>It holds no thread while idle, follows no redirect, keeps no cookie and retries nothing. Interrupting a thread that waits
 * here, or on a {@link Response}, closes its connection and fails with an {@code IOException}.
 */
public final class Http implements AutoCloseable {
    private final Map<Network, ConnectionPool> pools = new ConcurrentHashMap<>();

    /** Sends a request and returns as soon as the response's headers have arrived. The caller closes the response. */
    public Response send(Network network, Request request) throws IOException {
        return pools.computeIfAbsent(network, ConnectionPool::new).send(request);
    }

    /** Loads what a request to this address will need. It connects to nothing. */
    public void warmUp(Network network, URI target) {
        if ("https".equalsIgnoreCase(target.getScheme())) {
            Thread.ofPlatform().daemon().name("gyre-warm-up-keys").start(Tls::warmUpKeys);
        }
        pools.computeIfAbsent(network, ConnectionPool::new).tlsFor(target.getScheme());
    }

    @Override
    public void close() {
        pools.values().forEach(ConnectionPool::close);
        pools.clear();
    }
}

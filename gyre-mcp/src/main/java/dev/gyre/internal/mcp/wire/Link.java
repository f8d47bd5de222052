package dev.gyre.internal.mcp.wire;

import dev.gyre.error.GyreException;
import dev.gyre.internal.mcp.config.Address;
import dev.gyre.internal.model.http.Network;
import dev.gyre.internal.process.ChildEnvironment;
import dev.gyre.internal.process.ChildProcess;
import dev.gyre.internal.process.Launch;
import dev.gyre.internal.process.Processes;
import dev.gyre.workspace.Workspace;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Owns what it takes to reach a server: its process or HTTP client, and its peers. Thread-safe. */
public final class Link implements AutoCloseable {
    private final Address address;
    private final Workspace workspace;
    private final Peer.Listener listener;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final ReentrantLock closing = new ReentrantLock();
    private @Nullable WebTransports web;
    private boolean closed;

    public Link(Address address, Workspace workspace, Peer.Listener listener) {
        this.address = address;
        this.workspace = workspace;
        this.listener = listener;
    }

    /** Starts the server if it is a program, and returns a peer that is ready for the handshake. Call it once. */
    public Peer open() {
        if (address instanceof Address.Program program) {
            ChildProcess child = start(program); // first, so that it boots while the SDK loads
            return peerOn(new StdioTransport(child));
        } else if (address instanceof Address.Web site) {
            web = new WebTransports(site, Network.of(workspace));
            own(web::close);
            return peerOn(web.withSession());
        } else if (address instanceof Address.Hosted hosted) {
            return peerOn(new HostTransport(hosted.exchange()));
        }
        throw new GyreException(((Address.Unusable) address).reason());
    }

    /** Returns a peer for the stateless revision, unless the way that the handshake failed rules it out. */
    public Optional<Peer> statelessAfter(Peer refused, RequestFailure failure) {
        boolean answered = failure.kind() == RequestFailure.Kind.REFUSED;
        if (web == null) {
            return answered ? Optional.of(refused) : Optional.empty();
        }
        return answered || failure.kind() == RequestFailure.Kind.BROKEN
                ? Optional.of(peerOn(web.stateless()))
                : Optional.empty();
    }

    /** Whoever calls it, it returns only when all is closed. */
    @Override
    public void close() {
        closing.lock();
        try {
            closed = true;
            while (!closers.isEmpty()) {
                closers.pop().run();
            }
        } finally {
            closing.unlock();
        }
    }

    private ChildProcess start(Address.Program program) {
        Map<String, String> environment = ChildEnvironment.of(workspace);
        environment.put("CLAUDE_PROJECT_DIR", workspace.folder().toString());
        environment.putAll(program.environment());
        Processes processes = new Processes();
        own(processes::close);
        ChildProcess child = processes.start(new Launch(program.command(), workspace.folder(), environment));
        own(child::close);
        return child;
    }

    private Peer peerOn(McpClientTransport transport) {
        Peer peer = new Peer(transport, listener);
        own(peer::close);
        return peer;
    }

    private void own(Runnable closer) {
        closing.lock();
        try {
            closers.push(closer);
            if (closed) {
                close();
                throw new GyreException("The connection was closed.");
            }
        } finally {
            closing.unlock();
        }
    }
}

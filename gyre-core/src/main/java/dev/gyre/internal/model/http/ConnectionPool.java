package dev.gyre.internal.model.http;

import java.io.IOException;
import java.net.URI;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.auth.BasicScheme;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.DefaultHttpClientConnectionOperator;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.HttpClientConnection;
import org.apache.hc.core5.http.io.HttpResponseInformationCallback;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import org.apache.hc.core5.pool.PoolReusePolicy;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Apache's blocking client, set up for one {@link Network}. */
final class ConnectionPool {
    private static final int MAX_CONNECTIONS = 20_000;
    private static final Timeout CONNECT_LIMIT = Timeout.ofSeconds(30);

    /** Shorter than the time after which gateways commonly forget a quiet connection without a word. */
    private static final TimeValue KEEP_ALIVE = TimeValue.ofSeconds(55);

    /** A body is thousands of small pieces, which the connection gathers into writes of this size. */
    private static final int BUFFER_BYTES = 32 * 1024;

    private static final RequestConfig EACH_REQUEST = RequestConfig.custom()
            .setResponseTimeout(Timeout.DISABLED) // left to the StallWatch
            .setConnectionKeepAlive(KEEP_ALIVE)
            .setProtocolUpgradeEnabled(false)
            .build();

    private static final String WATCH = "gyre.watch";
    private static final String PROXY = "gyre.proxy";

    private final Network network;
    private final CloseableHttpClient client;

    private final ReentrantLock tlsLock = new ReentrantLock();
    private @Nullable TlsSocketStrategy tls;

    ConnectionPool(Network network) {
        this.network = network;
        // A channel's socket gives way to an interrupt on any thread; a plain socket only on a virtual one.
        var operator = new DefaultHttpClientConnectionOperator(
                socks -> SocketChannel.open().socket(), null, null, this::tlsFor);
        var buffered = ManagedHttpClientConnectionFactory.builder()
                .http1Config(Http1Config.custom()
                        .setBufferSize(BUFFER_BYTES)
                        .setChunkSizeHint(BUFFER_BYTES)
                        .build())
                .build();
        var connections = new PoolingHttpClientConnectionManager(
                operator, PoolConcurrencyPolicy.STRICT, PoolReusePolicy.LIFO, null, buffered);
        connections.setMaxTotal(MAX_CONNECTIONS);
        connections.setDefaultMaxPerRoute(MAX_CONNECTIONS);
        connections.setDefaultConnectionConfig(ConnectionConfig.custom()
                .setConnectTimeout(CONNECT_LIMIT)
                .setSocketTimeout(CONNECT_LIMIT)
                .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                .build());
        client = HttpClientBuilder.create()
                .setConnectionManager(connections)
                .setRoutePlanner(new ProxyFromContext())
                .setRequestExecutor(new WatchedOnceConnected())
                .setUserAgent("gyre")
                .setDefaultAuthSchemeRegistry(
                        scheme -> scheme.equalsIgnoreCase("basic") ? context -> new BasicScheme() : null)
                .setDefaultCookieSpecRegistry(name -> null) // the default reads the whole public suffix list
                .disableCookieManagement()
                .disableAuthCaching()
                .disableConnectionState()
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableContentCompression()
                .build();
    }

    Response send(Request request) throws IOException {
        var exchange = new HttpUriRequestBase(request.body().isEmpty() ? "GET" : "POST", request.uri());
        request.headers().forEach(exchange::setHeader);
        HttpClientContext context = HttpClientContext.create();
        context.setRequestConfig(EACH_REQUEST);
        URI proxy = network.proxyFor(request.uri());
        if (proxy != null) {
            goThrough(proxy, context);
        }
        StallWatch watch = new StallWatch(exchange, request.idleLimit());
        try {
            context.setAttribute(WATCH, watch);
            if (!request.body().isEmpty()) {
                exchange.setEntity(new Upload(request, watch));
            }
            return new Response(client.executeOpen(null, exchange, context), watch);
        } catch (IOException e) {
            watch.close();
            throw watch.explain(e);
        } catch (RuntimeException e) {
            watch.close();
            throw e;
        } finally {
            watch.stopWaiting();
        }
    }

    private static void goThrough(URI proxy, HttpClientContext context) {
        HttpHost host = new HttpHost(proxy.getScheme(), proxy.getHost(), Network.portOf(proxy));
        context.setAttribute(PROXY, host);
        if (proxy.getUserInfo() != null) {
            String[] login = proxy.getUserInfo().split(":", 2);
            var credentials = new BasicCredentialsProvider();
            credentials.setCredentials(
                    new AuthScope(host),
                    new UsernamePasswordCredentials(login[0], (login.length == 2 ? login[1] : "").toCharArray()));
            context.setCredentialsProvider(credentials);
        }
    }

    /** Returns how to secure a connection of this scheme, or null for plain HTTP. TLS is set up on first use. */
    @Nullable
    TlsSocketStrategy tlsFor(String scheme) {
        if (!scheme.equalsIgnoreCase("https")) {
            return null;
        }
        tlsLock.lock();
        try {
            if (tls == null) {
                tls = new DefaultClientTlsStrategy(Tls.contextFor(network), HostnameVerificationPolicy.BUILTIN, null);
            }
            return tls;
        } finally {
            tlsLock.unlock();
        }
    }

    void close() {
        client.close(CloseMode.IMMEDIATE);
    }

    private static final class ProxyFromContext extends DefaultRoutePlanner {
        ProxyFromContext() {
            super(null);
        }

        @Override
        protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context) {
            return (HttpHost) context.getAttribute(PROXY);
        }
    }

    /** Connecting has a limit of its own, so the server's silence counts only from here. */
    private static final class WatchedOnceConnected extends HttpRequestExecutor {
        @Override
        public ClassicHttpResponse execute(
                ClassicHttpRequest request,
                HttpClientConnection connection,
                HttpResponseInformationCallback callback,
                HttpContext context)
                throws IOException, HttpException {
            ((StallWatch) context.getAttribute(WATCH)).startWaiting();
            return super.execute(request, connection, callback, context);
        }
    }
}

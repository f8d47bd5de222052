package dev.gyre.internal.mcp.wire;

import dev.gyre.internal.mcp.config.Address;
import dev.gyre.internal.model.http.Network;
import dev.gyre.internal.model.http.Tls;
import io.modelcontextprotocol.client.transport.HttpClientSseClientTransport;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.customizer.McpSyncHttpClientRequestCustomizer;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.http.HttpClient;

/** Makes the SDK's HTTP transports for one address, on a client that can be closed. It follows no redirect. */
final class WebTransports implements AutoCloseable {
    private final Address.Web address;
    private final HttpClient client;

    WebTransports(Address.Web address, Network network) {
        this.address = address;
        InetSocketAddress proxy =
                (InetSocketAddress) network.jdkProxyFor(address.url()).address();
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(ProxySelector.of(proxy));
        this.client = ("https".equalsIgnoreCase(address.url().getScheme())
                        ? builder.sslContext(Tls.contextFor(network))
                        : builder)
                .build();
    }

    @SuppressWarnings("deprecation") // SSE is deprecated, but people's configurations still name it
    McpClientTransport withSession() {
        String url = address.url().toString();
        McpSyncHttpClientRequestCustomizer headers =
                (request, method, uri, body, context) -> address.headers().forEach(request::setHeader);
        if (address.sse()) {
            return HttpClientSseClientTransport.builder(url)
                    .sseEndpoint(url)
                    .clientBuilder(builderOfClient())
                    .jsonMapper(Messages.MAPPER)
                    .maxResponseSize(Messages.MAX_BYTES)
                    .addHttpRequestCustomizer(headers)
                    .build();
        }
        return HttpClientStreamableHttpTransport.builder(url)
                .endpoint(url)
                .clientBuilder(builderOfClient())
                .jsonMapper(Messages.MAPPER)
                .maxResponseSize(Messages.MAX_BYTES)
                .addHttpRequestCustomizer(headers)
                .build();
    }

    McpClientTransport stateless() {
        return new StatelessHttpTransport(HttpClientMcpTransport.builder(address.url())
                .clientBuilder(builderOfClient())
                .jsonMapper(Messages.MAPPER)
                .maxResponseSize(Messages.MAX_BYTES)
                .requestCustomizer(McpHttpRequestCustomizer.fromSync(
                        (request, headers, context) -> address.headers().forEach(headers::set)))
                .build());
    }

    @Override
    public void close() {
        client.shutdownNow();
    }

    /** The SDK takes only a builder, and never closes what it builds. This one ignores its options and returns ours. */
    private HttpClient.Builder builderOfClient() {
        return (HttpClient.Builder) Proxy.newProxyInstance(
                WebTransports.class.getClassLoader(),
                new Class<?>[] {HttpClient.Builder.class},
                (builder, method, arguments) -> method.getName().equals("build") ? client : builder);
    }
}

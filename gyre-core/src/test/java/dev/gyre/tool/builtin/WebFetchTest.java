package dev.gyre.tool.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.gyre.permission.Decision;
import dev.gyre.testing.Project;
import dev.gyre.tool.Access;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WebFetchTest {
    @RegisterExtension
    @Order(1)
    final Project project = new Project();

    @RegisterExtension
    @Order(2)
    final Calls calls = new Calls(project);

    private final List<String> requested = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void turnsAPageIntoMarkdown() {
        String html = """
                <title>Tab</title><script>hidden()</script><h1>Café</h1>
                <p>See <a href="/more">the <b>rest</b></a> or <code>run()</code>.</p>
                <ol><li>one<ul><li>inner</li></ul></li> <li>two</li></ol>
                <pre>if (a &lt; b)
                    go();</pre>
                <table><tr><th>k</th><th>v</th></tr> <tr><td>a|b</td><td>1</td></tr></table>""";
        String url = serve(
                "/page",
                200,
                html.getBytes(StandardCharsets.ISO_8859_1),
                "Content-Type",
                "text/html; charset=ISO-8859-1");

        assertThat(calls.ok("WebFetch", "url", url)).isEqualTo("""
                # Café

                See [the **rest**](%s) or `run()`.

                1. one
                   - inner
                2. two

                ```
                if (a < b)
                    go();
                ```

                | k | v |
                |---|---|
                | a\\|b | 1 |""".formatted(url.replace("page", "more")));
    }

    @Test
    void codeCannotCloseItsOwnFence() {
        byte[] html = "<pre>```\n~~~~</pre>".getBytes(StandardCharsets.UTF_8);

        assertThat(calls.ok("WebFetch", "url", serve("/code", 200, html, "Content-Type", "text/html")))
                .isEqualTo("````\n```\n~~~~\n````");
    }

    @Test
    void pagesALongTextAndStopsUnpackingAtTheLimit() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write("0123456789".repeat(2_000_000).getBytes(UTF_8));
        }
        String url = serve("/long", 200, zipped.toByteArray(), "Content-Encoding", "gzip");

        String first = calls.ok("WebFetch", "url", url);
        assertThat(first).startsWith("0123").endsWith("offset=" + first.indexOf('\n') + "]");
        assertThat(calls.ok("WebFetch", "url", url, "offset", 10 * 1024 * 1024 - 3))
                .startsWith("789\n[The page is too large");
    }

    @Test
    void asksAgainBeforeFollowingARedirectToAnotherHost() {
        List<String> asked = new CopyOnWriteArrayList<>();
        calls.open(project.engine().permissionCallback(request -> {
            asked.add(((Access.Fetch) request.access()).address().getHost());
            return Decision.allow();
        }));
        String far = serve("/far", 200, "arrived".getBytes(UTF_8)).replace("127.0.0.1", "localhost");
        serve("/near", 302, new byte[0], "Location", far);

        assertThat(calls.ok("WebFetch", "url", serve("/start", 301, new byte[0], "Location", "near")))
                .contains(far);
        assertThat(requested).containsExactly("/start", "/near");
        assertThat(calls.ok("WebFetch", "url", far)).isEqualTo("arrived");
        assertThat(asked).containsExactly("127.0.0.1", "localhost");
    }

    @Test
    void saysWhyAFetchFailed() {
        assertThat(calls.refused("WebFetch", "url", serve("/gone", 404, "No such page".getBytes(UTF_8))))
                .isEqualTo("HTTP 404\nNo such page");
        assertThat(calls.refused("WebFetch", "url", serve("/loop", 302, new byte[0], "Location", "/loop")))
                .contains("more than 10");
        assertThat(calls.refused("WebFetch", "url", serve("/zip", 200, new byte[9])))
                .contains("not text");
        String local = project.write("f", "text").toUri().toString();
        assertThat(calls.refused("WebFetch", "url", local)).contains("http or https");
        assertThat(calls.refused("WebFetch", "url", serve("/file", 302, new byte[0], "Location", local)))
                .contains("cannot be fetched");
    }

    private String serve(String path, int status, byte[] body, String... header) {
        server.createContext(path, exchange -> {
            try (exchange) {
                requested.add(path);
                if (header.length > 0) {
                    exchange.getResponseHeaders().add(header[0], header[1]);
                }
                exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
                exchange.getResponseBody().write(body);
            }
        });
        return "http://127.0.0.1:" + server.getAddress().getPort() + path;
    }
}

package dev.gyre.internal.tool.web;

import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import dev.gyre.internal.file.Encoding;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import java.util.regex.Pattern;
import java.util.Set;
import dev.gyre.internal.support.Texts;
import dev.gyre.tool.ToolException;
import java.net.URI;
import java.io.UncheckedIOException;
import dev.gyre.workspace.Workspace;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.zip.GZIPInputStream;
import org.jsoup.Jsoup;

/** The answer to one GET, which sends no cookies or credentials and follows no redirect. */
final class Download {
    private static final int MAX_BYTES = 10 * 1024 * 1024;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Pattern CHARSET = Pattern.compile("charset=\"?([a-z0-9][\\w.:-]*)");

    private final HttpResponse<?> response;
    private final byte[] body;
    private final boolean cut;

    private Download(HttpResponse<?> response, InputStream content) throws IOException {
        this.response = response;
        this.body = content.readNBytes(MAX_BYTES);
        this.cut = content.read() >= 0;
    }

    /** Waits until it is interrupted, which is how the tool's time limit ends it. */
    static Download get(URI address, Workspace workspace) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address)
                .header("User-Agent", "Gyre")
                .header("Accept", "text/markdown, text/html;q=0.9, */*;q=0.8")
                .header("Accept-Encoding", "gzip")
                .build();
        HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(CONNECT_TIMEOUT)
                .build();
        try {
            HttpResponse<InputStream> response = client.send(request, HttpResponse.BodyHandlers.ofInputStream());
            try (InputStream raw = response.body()) {
                if (location(response) != null) {
                    return new Download(response, InputStream.nullInputStream());
                }
                boolean zipped = response.headers().firstValue("Content-Encoding").orElse("").equalsIgnoreCase("gzip");
                try (InputStream content = zipped ? new GZIPInputStream(raw) : raw) {
                    return new Download(response, content);
                }
            }
        } catch (IOException e) {
            throw new ToolException("Cannot fetch " + address + ": " + Texts.describe(e), e);
        } finally {
            client.shutdownNow();
        }
    }

    URI address() {
        return response.uri();
    }

    int status() {
        return response.statusCode();
    }

    /** Returns where a redirect leads, or null if this is none. */
    @Nullable String location() {
        return location(response);
    }

    byte[] body() {
        return body;
    }

    boolean isCut() {
        return cut;
    }

    /** Returns HTML as Markdown and other text as it is. Throws {@link ToolException} for anything else. */
    String text() {
        String type = response.headers().firstValue("Content-Type").orElse("").toLowerCase(Locale.ROOT);
        Matcher named = CHARSET.matcher(type);
        String charset = named.find() && Charset.isSupported(named.group(1)) ? named.group(1) : null;
        if (type.contains("html")) {
            try {
                return Markdown.of(Jsoup.parse(new ByteArrayInputStream(body), charset, address().toString()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        Encoding encoding = Encoding.declared(body, body.length)
                .filter(text -> !type.contains("pdf"))
                .orElseThrow(() -> new ToolException(address() + " is not text (" + Texts.brief(type, 80) + "). Download it to a file instead."));
        return charset == null || encoding.markLength() > 0 ? encoding.decode(body) : new String(body, Charset.forName(charset));
    }

    private static @Nullable String location(HttpResponse<?> response) {
        return REDIRECTS.contains(response.statusCode()) ? response.headers().firstValue("Location").orElse(null) : null;
    }
}

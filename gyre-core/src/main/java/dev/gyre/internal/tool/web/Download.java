package dev.gyre.internal.tool.web;

import dev.gyre.internal.file.Encoding;
import dev.gyre.internal.model.http.Http;
import dev.gyre.internal.model.http.Network;
import dev.gyre.internal.model.http.Request;
import dev.gyre.internal.model.http.Response;
import dev.gyre.internal.support.Texts;
import dev.gyre.tool.ToolException;
import dev.gyre.workspace.Workspace;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jsoup.Jsoup;
import org.jspecify.annotations.Nullable;

/** The answer to one GET, which sends no cookies or credentials and follows no redirect. */
final class Download {
    private static final int MAX_BYTES = 10 * 1024 * 1024;
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(30);
    private static final Map<String, String> HEADERS =
            Map.of("Accept", "text/markdown, text/html;q=0.9, */*;q=0.8", "Accept-Encoding", "gzip");
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Pattern CHARSET = Pattern.compile("charset=\"?([a-z0-9][\\w.:-]*)");

    private final URI address;
    private final int status;
    private final String type;
    private final @Nullable String location;
    private final byte[] body;
    private final boolean cut;

    private Download(URI address, Response response) throws IOException {
        this.address = address;
        this.status = response.status();
        this.type = response.header("Content-Type").toLowerCase(Locale.ROOT);
        String target = response.header("Location");
        this.location = REDIRECTS.contains(status) && !target.isEmpty() ? target : null;
        boolean zipped = response.header("Content-Encoding").equalsIgnoreCase("gzip");
        try (InputStream content =
                location != null ? InputStream.nullInputStream() : zipped ? new GZIPInputStream(response) : response) {
            this.body = content.readNBytes(MAX_BYTES);
            this.cut = content.read() >= 0;
        }
    }

    /** Uses the conversation's proxy and certificates, and keeps no connection open. An interrupt ends it. */
    static Download get(URI address, Workspace workspace) {
        try (Http http = new Http();
                Response response =
                        http.send(Network.of(workspace), new Request(address, HEADERS, List.of(), IDLE_LIMIT))) {
            return new Download(address, response);
        } catch (IOException e) {
            throw new ToolException("Cannot fetch " + address + ": " + Texts.describe(e), e);
        }
    }

    URI address() {
        return address;
    }

    int status() {
        return status;
    }

    /** Returns where a redirect leads, or null if this is none. */
    @Nullable
    String location() {
        return location;
    }

    byte[] body() {
        return body;
    }

    boolean isCut() {
        return cut;
    }

    /** Returns HTML as Markdown and other text as it is. Throws {@link ToolException} for anything else. */
    String text() {
        Matcher named = CHARSET.matcher(type);
        String charset = named.find() && Charset.isSupported(named.group(1)) ? named.group(1) : null;
        if (type.contains("html")) {
            try {
                return Markdown.of(Jsoup.parse(
                        new ByteArrayInputStream(body), charset, address().toString()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        Encoding encoding = Encoding.declared(body, body.length)
                .filter(text -> !type.contains("pdf"))
                .orElseThrow(() -> new ToolException(
                        address() + " is not text (" + Texts.brief(type, 80) + "). Download it to a file instead."));
        return charset == null || encoding.markLength() > 0
                ? encoding.decode(body)
                : new String(body, Charset.forName(charset));
    }
}

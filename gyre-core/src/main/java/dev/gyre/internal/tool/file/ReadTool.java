package dev.gyre.internal.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.file.Content;
import dev.gyre.internal.file.Encoding;
import dev.gyre.internal.file.LineReader;
import dev.gyre.internal.media.Images;
import dev.gyre.internal.media.Pdfs;
import dev.gyre.internal.tool.BuiltInTool;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.FileState;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolException;
import dev.gyre.tool.ToolOutput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Shows a page of text, an image or some pages of a PDF. A file's bytes, not its name, say which it is. */
final class ReadTool extends BuiltInTool {
    private static final long DEFAULT_LINES = 2_000;
    private static final int MAX_RESULT_CHARS = 60_000;
    private static final List<String> IMAGE_ENDINGS = List.of(".png", ".jpg", ".jpeg", ".gif", ".webp");
    private static final ToolSpec SPEC = ToolSpec.of(
            "Read",
            "Reads a text file, image or PDF. Each line of text comes after its number and a tab, which are not in"
                    + " the file. Paths may be relative to the project.",
            """
            {"type":"object","properties":{"file_path":{"type":"string"},
            "offset":{"type":"integer","description":"First line, from 1"},
            "limit":{"type":"integer","description":"Lines, default 2000"},
            "pages":{"type":"string","description":"PDF pages, such as 1-5"}},"required":["file_path"]}""");

    ReadTool() {
        super(SPEC);
    }

    @Override
    public int maxResultSizeChars() {
        return MAX_RESULT_CHARS;
    }

    @Override
    protected Action prepare(Input input, ToolContext context) {
        long limit = input.count("limit", 0);
        Call call = new Call(
                Target.of(input, context.workspace()),
                Math.max(1, input.count("offset", 1)),
                limit == 0 ? DEFAULT_LINES : limit,
                input.optionalText("pages").filter(pages -> !pages.isBlank()).orElse(null),
                context);
        return new Action(new Access.Read(call.target().path()), call);
    }

    private record Call(
            Target target, long first, long count, @Nullable String pages, ToolContext context)
            implements Callable<ToolOutput> {
        @Override
        public ToolOutput call() throws IOException {
            long size = target.size().orElseThrow(target::missing);
            Content content = Content.of(target.real());
            byte[] head;
            try (InputStream in = content.open()) {
                head = in.readNBytes(12);
            }
            if (Images.isImage(head) || hasImageName()) {
                return image(size);
            }
            return new String(head, UTF_8).startsWith("%PDF-") ? pdf() : text(content, size);
        }

        private boolean hasImageName() {
            String name = target.name().toLowerCase(Locale.ROOT);
            return IMAGE_ENDINGS.contains(name.substring(Math.max(0, name.lastIndexOf('.'))));
        }

        private ToolOutput image(long size) throws IOException {
            if (size > Images.MAX_INPUT_BYTES) {
                throw new ToolException(target.name() + " is too large for an image: " + size + " bytes.");
            }
            return ToolOutput.of(List.of(Images.fit(Files.readAllBytes(target.real()))));
        }

        private ToolOutput pdf() {
            Pdfs.Excerpt excerpt = Pdfs.read(target.real(), pages);
            String more = excerpt.last() < excerpt.total() ? " Ask for others with `pages`." : "";
            return ToolOutput.of(List.of(excerpt.document()))
                    .withNote(
                            "[Pages %d-%d of %d.%s]".formatted(excerpt.first(), excerpt.last(), excerpt.total(), more));
        }

        private ToolOutput text(Content content, long size) throws IOException {
            // Taken first: if the file changes during the read, the next edit is refused, which is the safe mistake.
            String fingerprint = size <= FileChanges.MAX_BYTES ? Fingerprint.of(content) : null;
            Encoding encoding = Encoding.of(content)
                    .orElseThrow(() -> new ToolException(target.name() + " is a binary file of " + size + " bytes."));
            Page page;
            try (LineReader lines = new LineReader(content, encoding)) {
                page = Page.read(lines, first, count, context.resultLimit());
            }
            if (fingerprint == null) {
                return ToolOutput.of(page.text());
            }
            FileState.Lines lines = page.whole();
            if (lines != null && isInView(fingerprint, lines)) {
                return ToolOutput.of(
                        "[Lines " + lines.first() + "-" + lines.last() + " are unchanged since you read them above.]");
            }
            return ToolOutput.of(page.text()).withFile(new FileState(target.real(), fingerprint, lines));
        }

        private boolean isInView(String fingerprint, FileState.Lines lines) {
            FileState known = context.fileState(target.real()).orElse(null);
            FileState.Lines view = known != null && known.fingerprint().equals(fingerprint) ? known.view() : null;
            return view != null && view.first() <= lines.first() && lines.last() <= view.last();
        }
    }
}

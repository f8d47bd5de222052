package dev.gyre.internal.media;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import dev.gyre.tool.ToolException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.multipdf.PageExtractor;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.jspecify.annotations.Nullable;

/** Cuts PDFs to what a model may be sent at once. */
public final class Pdfs {
    private static final int MAX_PAGES = 20;
    private static final int MAX_BYTES = 10_000_000;
    private static final Pattern RANGE = Pattern.compile("\\s*(\\d{1,9})\\s*(?:-\\s*(\\d{1,9})\\s*)?");

    /** Some pages of a PDF that has {@code total}, counted from 1, with both ends included. */
    public record Excerpt(Block.Document document, int first, int last, int total) {}

    private Pdfs() {}

    /**
     * Returns pages such as {@code 3} or {@code 1-5}; without a range, the first 20.
     *
     * @throws ToolException if the range is wrong or too heavy, or the file is damaged or needs a password
     */
    public static Excerpt read(Path file, @Nullable String pages) {
        Matcher range = RANGE.matcher(requireNonNullElse(pages, "1-" + MAX_PAGES));
        if (!range.matches()) {
            throw new ToolException("`pages` must be a page or a range, such as 3 or 1-5.");
        }
        int first = Integer.parseInt(range.group(1));
        int wantedLast = range.group(2) == null ? first : Integer.parseInt(range.group(2));
        try (PDDocument pdf = Loader.loadPDF(file.toFile())) {
            int total = pdf.getNumberOfPages();
            int last = Math.min(Math.min(wantedLast, total), first + MAX_PAGES - 1);
            if (first < 1 || first > last) {
                throw new ToolException("There are no such pages: the PDF has " + total + ".");
            }
            boolean asItIs = last - first + 1 == total && !pdf.isEncrypted() && Files.size(file) <= MAX_BYTES;
            byte[] bytes = asItIs ? Files.readAllBytes(file) : extract(pdf, first, last);
            return new Excerpt(
                    new Block.Document("application/pdf", Base64.getEncoder().encodeToString(bytes)),
                    first,
                    last,
                    total);
        } catch (InvalidPasswordException e) {
            throw new ToolException("The PDF needs a password.", e);
        } catch (IOException e) {
            throw new ToolException("The PDF cannot be read: " + Texts.describe(e), e);
        }
    }

    private static byte[] extract(PDDocument pdf, int first, int last) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (PDDocument part = new PageExtractor(pdf, first, last).extract()) {
            part.save(bytes);
        }
        if (bytes.size() > MAX_BYTES) {
            throw new ToolException("Pages %d-%d take more than %d MB. Ask for fewer `pages`."
                    .formatted(first, last, MAX_BYTES / 1_000_000));
        }
        return bytes.toByteArray();
    }
}

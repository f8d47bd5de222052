package dev.gyre.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads as much of an image or a PDF as the API's limits need. Bytes are held as Latin-1 text, one char each. */
final class Media {
    private static final Pattern PDF_PAGE = Pattern.compile("/Type\\s*/Page\\b");
    private static final int PATCH_PIXELS = 28;

    record Image(String mediaType, int width, int height) {
        long patches() {
            return (long) Math.ceilDiv(width, PATCH_PIXELS) * Math.ceilDiv(height, PATCH_PIXELS);
        }
    }

    /** Pages in compressed object streams are not seen, so the count is a lower bound. */
    record Pdf(int pages, boolean encrypted) {}

    private Media() {}

    static Optional<Pdf> pdf(JsonNode source) {
        String bytes = decode(source);
        return bytes.startsWith("%PDF-")
                ? Optional.of(new Pdf(
                        Math.max(1, (int) PDF_PAGE.matcher(bytes).results().count()), bytes.contains("/Encrypt")))
                : Optional.empty();
    }

    static Optional<Image> image(JsonNode source) {
        String bytes = decode(source);
        try {
            if (bytes.startsWith("\211PNG")) {
                return Optional.of(new Image("image/png", big(bytes, 16, 4), big(bytes, 20, 4)));
            } else if (bytes.startsWith("GIF8")) {
                return Optional.of(new Image("image/gif", little(bytes, 6, 2), little(bytes, 8, 2)));
            } else if (bytes.startsWith("\377\330")) {
                return Optional.of(jpeg(bytes));
            }
            return bytes.startsWith("WEBP", 8) ? Optional.of(webp(bytes)) : Optional.empty();
        } catch (IndexOutOfBoundsException cutOff) {
            return Optional.empty();
        }
    }

    /** Skips segments up to a start-of-frame marker: C0 to CF, but for the tables C4, C8 and CC. */
    private static Image jpeg(String bytes) {
        int at = 2;
        while (bytes.charAt(at + 1) >> 4 != 0xC || "\304\310\314".indexOf(bytes.charAt(at + 1)) >= 0) {
            at += 2 + big(bytes, at + 2, 2);
        }
        return new Image("image/jpeg", big(bytes, at + 7, 2), big(bytes, at + 5, 2));
    }

    private static Image webp(String bytes) {
        int fourteenBits = 0x3FFF;
        return switch (bytes.substring(12, 16)) {
            case "VP8X" -> new Image("image/webp", little(bytes, 24, 3) + 1, little(bytes, 27, 3) + 1);
            case "VP8L" ->
                new Image(
                        "image/webp",
                        (little(bytes, 21, 4) & fourteenBits) + 1,
                        ((little(bytes, 21, 4) >> 14) & fourteenBits) + 1);
            default ->
                new Image("image/webp", little(bytes, 26, 2) & fourteenBits, little(bytes, 28, 2) & fourteenBits);
        };
    }

    private static int big(String bytes, int at, int length) {
        return bytes.substring(at, at + length).chars().reduce(0, (value, next) -> (value << 8) | next);
    }

    private static int little(String bytes, int at, int length) {
        return Integer.reverseBytes(big(bytes, at, length)) >>> (8 * (4 - length));
    }

    private static String decode(JsonNode source) {
        try {
            return new String(Base64.getDecoder().decode(Wire.text(source, "data")), ISO_8859_1);
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }
}

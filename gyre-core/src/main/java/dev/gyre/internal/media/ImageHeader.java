package dev.gyre.internal.media;

import dev.gyre.tool.ToolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;

/** An image's type and size, read from its bytes without decoding it. */
record ImageHeader(String mediaType, int width, int height) {
    static final String PNG = "image/png";
    static final String JPEG = "image/jpeg";
    static final String GIF = "image/gif";
    static final String WEBP = "image/webp";

    ImageHeader {
        if (width <= 0 || height <= 0) {
            throw damaged();
        }
    }

    static Optional<String> mediaType(byte[] head) {
        String start = new String(head, 0, Math.min(head.length, 12), StandardCharsets.ISO_8859_1);
        if (start.startsWith("\u0089PNG\r\n")) {
            return Optional.of(PNG);
        }
        if (start.startsWith("\u00FF\u00D8\u00FF")) {
            return Optional.of(JPEG);
        }
        if (start.startsWith("GIF87a") || start.startsWith("GIF89a")) {
            return Optional.of(GIF);
        }
        return start.startsWith("RIFF") && start.startsWith("WEBP", 8) ? Optional.of(WEBP) : Optional.empty();
    }

    /** Throws {@link ToolException} unless the bytes are an image that goes on to its end. */
    static ImageHeader of(byte[] image) {
        String type = mediaType(image)
                .orElseThrow(() -> new ToolException(
                        image.length == 0 ? "The image is empty." : "This is not a PNG, JPEG, GIF or WebP image."));
        ByteBuffer bytes = ByteBuffer.wrap(image);
        try {
            return switch (type) {
                case PNG -> png(bytes);
                case JPEG -> jpeg(bytes);
                case GIF -> gif(bytes.order(ByteOrder.LITTLE_ENDIAN));
                default -> webp(bytes.order(ByteOrder.LITTLE_ENDIAN));
            };
        } catch (IndexOutOfBoundsException cutShort) {
            throw damaged();
        }
    }

    int longSide() {
        return Math.max(width, height);
    }

    private static ImageHeader png(ByteBuffer bytes) {
        int endChunk = 0x49454E44; // IEND
        int chunk = 8;
        while (bytes.getInt(chunk + 4) != endChunk) {
            chunk += 12 + Objects.checkIndex(bytes.getInt(chunk), bytes.limit());
        }
        return new ImageHeader(PNG, bytes.getInt(16), bytes.getInt(20));
    }

    private static ImageHeader jpeg(ByteBuffer bytes) {
        int segment = 2;
        while (!startsFrame(bytes.getChar(segment))) {
            segment += bytes.getChar(segment) == 0xFFFF ? 1 : 2 + bytes.getChar(segment + 2);
        }
        int end = bytes.limit() - 2;
        while (bytes.getChar(end) != 0xFFD9) {
            if (--end < segment) {
                throw damaged();
            }
        }
        return new ImageHeader(JPEG, bytes.getChar(segment + 7), bytes.getChar(segment + 5));
    }

    /** Three markers in this range start tables instead. */
    private static boolean startsFrame(int marker) {
        return marker >= 0xFFC0 && marker <= 0xFFCF && marker != 0xFFC4 && marker != 0xFFC8 && marker != 0xFFCC;
    }

    private static ImageHeader gif(ByteBuffer bytes) {
        return new ImageHeader(GIF, bytes.getChar(6), bytes.getChar(8));
    }

    private static ImageHeader webp(ByteBuffer bytes) {
        Objects.checkFromIndexSize(8, bytes.getInt(4), bytes.limit());
        return switch (bytes.get(15)) {
            case 'X' -> new ImageHeader(WEBP, (bytes.getInt(23) >>> 8) + 1, (bytes.getInt(26) >>> 8) + 1);
            case 'L' -> new ImageHeader(WEBP, (bytes.getInt(21) & 0x3FFF) + 1, (bytes.getInt(21) >> 14 & 0x3FFF) + 1);
            default -> new ImageHeader(WEBP, bytes.getChar(26) & 0x3FFF, bytes.getChar(28) & 0x3FFF);
        };
    }

    private static ToolException damaged() {
        return new ToolException("The image is damaged or incomplete.");
    }
}

package dev.gyre.internal.media;

import dev.gyre.message.Block;
import dev.gyre.tool.ToolException;
import java.util.Base64;

/** Makes images fit for a model. One that already fits is sent as it is, and loads no imaging library. */
public final class Images {
    /** The most that is worth reading into memory for {@link #fit}. */
    public static final int MAX_INPUT_BYTES = 64 * 1024 * 1024;

    /** The limit once a request holds over 20 images, which any conversation may come to. */
    static final int MAX_SIDE = 2_000;

    /** 5 MB in base64, the lowest limit of any provider. */
    static final int MAX_BYTES = 3_750_000;

    private static final long MAX_PIXELS = 400_000_000;

    private Images() {}

    /** Returns whether the first 12 or more bytes of a file are those of an image. */
    public static boolean isImage(byte[] head) {
        return ImageHeader.mediaType(head).isPresent();
    }

    /**
     * Returns the image, with the type that its bytes show, scaled down if need be.
     *
     * @throws ToolException if it is no image, is damaged, or cannot be made to fit
     */
    public static Block.Image fit(byte[] image) {
        ImageHeader header = ImageHeader.of(image);
        if (header.longSide() <= MAX_SIDE && image.length <= MAX_BYTES) {
            return new Block.Image(header.mediaType(), Base64.getEncoder().encodeToString(image));
        }
        if (header.mediaType().equals(ImageHeader.WEBP) || (long) header.width() * header.height() > MAX_PIXELS) {
            throw new ToolException(
                    "This %s of %dx%d pixels is too large and cannot be scaled here. Convert it to a PNG or JPEG of at most %d pixels a side."
                            .formatted(header.mediaType(), header.width(), header.height(), MAX_SIDE));
        }
        return fit(ImageScaler.shrink(image, header));
    }
}

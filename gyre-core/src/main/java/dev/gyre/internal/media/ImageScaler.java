package dev.gyre.internal.media;

import dev.gyre.internal.support.Texts;
import dev.gyre.tool.ToolException;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Scales images down. It draws nothing, since a graphics context would connect to the user's display. */
final class ImageScaler {
    private ImageScaler() {}

    /** Returns a PNG, which keeps text sharp, or a JPEG for a photograph or where the PNG is too heavy. */
    static byte[] shrink(byte[] image, ImageHeader header) {
        try {
            BufferedImage decoded = decode(image, header);
            for (int side = Math.min(header.longSide(), Images.MAX_SIDE); ; side = side * 3 / 4) {
                BufferedImage scaled = scale(decoded, side);
                for (String format :
                        header.mediaType().equals(ImageHeader.JPEG) ? List.of("jpeg") : List.of("png", "jpeg")) {
                    byte[] encoded = encode(scaled, format);
                    if (encoded.length <= Images.MAX_BYTES) {
                        return encoded;
                    }
                }
            }
        } catch (IOException | RuntimeException | LinkageError e) {
            throw new ToolException("The image is too large to send, and cannot be scaled: " + Texts.describe(e), e);
        }
    }

    /** Skips pixels while decoding, so that under twice the wanted side is ever in memory. */
    private static BufferedImage decode(byte[] image, ImageHeader header) throws IOException {
        ImageReader reader =
                ImageIO.getImageReadersByMIMEType(header.mediaType()).next();
        try (ImageInputStream in = new MemoryCacheImageInputStream(new ByteArrayInputStream(image))) {
            reader.setInput(in, true, true);
            ImageReadParam sampling = reader.getDefaultReadParam();
            int step = Math.max(1, Math.max(reader.getWidth(0), reader.getHeight(0)) / Images.MAX_SIDE);
            sampling.setSourceSubsampling(step, step, 0, 0);
            return reader.read(0, sampling);
        } finally {
            reader.dispose();
        }
    }

    private static BufferedImage scale(BufferedImage source, int side) {
        int sourceWidth = source.getWidth();
        int sourceHeight = source.getHeight();
        int longSide = Math.max(side, Math.max(sourceWidth, sourceHeight));
        int width = Math.max(1, sourceWidth * side / longSide);
        int height = Math.max(1, sourceHeight * side / longSide);
        BufferedImage target = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        int[] row = new int[width];
        for (int y = 0; y < height; y++) {
            int top = y * sourceHeight / height;
            int rows = (y + 1) * sourceHeight / height - top;
            int[] band = source.getRGB(0, top, sourceWidth, rows, null, 0, sourceWidth);
            for (int x = 0; x < width; x++) {
                row[x] = average(band, sourceWidth, x * sourceWidth / width, (x + 1) * sourceWidth / width);
            }
            target.getRaster().setDataElements(0, y, width, 1, row);
        }
        return target;
    }

    /** Returns the mean colour of some columns of a band, laid over white. */
    private static int average(int[] band, int bandWidth, int left, int right) {
        int colour = 0;
        for (int shift = 0; shift <= 16; shift += 8) {
            int sum = 0;
            for (int rowStart = 0; rowStart < band.length; rowStart += bandWidth) {
                for (int i = rowStart + left; i < rowStart + right; i++) {
                    sum += 255 - (255 - (band[i] >> shift & 255)) * (band[i] >>> 24) / 255;
                }
            }
            colour |= (sum / (band.length / bandWidth * (right - left))) << shift;
        }
        return colour;
    }

    private static byte[] encode(BufferedImage image, String format) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            ImageIO.write(image, format, out);
        }
        return bytes.toByteArray();
    }
}

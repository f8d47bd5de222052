package dev.gyre.internal.tool.file;

import dev.gyre.internal.file.Content;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Tells one content from another by its length and two independent checksums. They notice accidents, which is all that
 * is asked, and unlike a digest they are fast in a cold JVM.
 */
final class Fingerprint extends OutputStream {
    private final CRC32 first = new CRC32();
    private final CRC32C second = new CRC32C();
    private long length;

    private Fingerprint() {}

    static String of(byte[] content) {
        Fingerprint fingerprint = new Fingerprint();
        fingerprint.write(content, 0, content.length);
        return fingerprint.text();
    }

    static String of(Content content) throws IOException {
        Fingerprint fingerprint = new Fingerprint();
        try (InputStream in = content.open()) {
            in.transferTo(fingerprint);
        }
        return fingerprint.text();
    }

    @Override
    public void write(int one) {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
        first.update(bytes, from, count);
        second.update(bytes, from, count);
        length += count;
    }

    private String text() {
        return length + "-" + Long.toHexString(first.getValue() << 32 | second.getValue());
    }
}

package dev.gyre.internal.tool.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Tells one content from another by its length and two independent checksums. They notice accidents, which is all that
 * is asked, and unlike a digest they are fast in a cold JVM.
 */
final class Fingerprint {
    private final CRC32 first = new CRC32();
    private final CRC32C second = new CRC32C();
    private long length;

    private Fingerprint() {}

    static String of(byte[] content) {
        Fingerprint fingerprint = new Fingerprint();
        fingerprint.add(content, content.length);
        return fingerprint.text();
    }

    static String of(Path file) throws IOException {
        Fingerprint fingerprint = new Fingerprint();
        byte[] buffer = new byte[32 * 1024];
        try (InputStream in = Files.newInputStream(file)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                fingerprint.add(buffer, count);
            }
        }
        return fingerprint.text();
    }

    private void add(byte[] bytes, int count) {
        first.update(bytes, 0, count);
        second.update(bytes, 0, count);
        length += count;
    }

    private String text() {
        return length + "-" + Long.toHexString(first.getValue() << 32 | second.getValue());
    }
}

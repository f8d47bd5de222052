package dev.gyre.internal.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.store.StoreRules;
import dev.gyre.session.Blobs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Content in a store, kept once under its SHA-256 hash. */
final class Copies {
    private final Blobs blobs;
    private final AtomicLong added = new AtomicLong();
    private volatile @Nullable Boolean onLocalDisk;

    Copies(Blobs blobs) {
        this.blobs = blobs;
    }

    /** Saves content unless it is there, and returns its hash. */
    String save(byte[] content) {
        String hash = hash(content);
        if (!blobs.touch(hash)) {
            blobs.put(hash, new ByteArrayInputStream(content));
            added.addAndGet(content.length);
        }
        return hash;
    }

    /** Returns nothing if the copy is gone or damaged. A damaged one is never mistaken for the original. */
    Optional<byte[]> load(String hash) {
        return read(hash).filter(content -> hash(content).equals(hash));
    }

    /** Returns whether a copy is there, and puts off its expiry. */
    boolean keep(String hash) {
        return blobs.touch(hash);
    }

    /** Returns a small value that {@link #label} stored under a name of its own. */
    Optional<String> labelled(String name) {
        return read(name).map(value -> new String(value, UTF_8));
    }

    void label(String name, String value) {
        blobs.put(name, new ByteArrayInputStream(value.getBytes(UTF_8)));
    }

    /** Returns the bytes that {@link #save} has added, which the caller may reset. */
    AtomicLong added() {
        return added;
    }

    boolean isOnLocalDisk() {
        Boolean known = onLocalDisk;
        if (known == null) {
            known = blobs.folder().isPresent();
            onLocalDisk = known;
        }
        return known;
    }

    static String hash(byte[] content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    private Optional<byte[]> read(String name) {
        Optional<InputStream> blob = StoreRules.isName(name) ? blobs.open(name) : Optional.empty();
        if (blob.isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = blob.get()) {
            return Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw StoreRules.failed("read the saved copy " + name, e);
        }
    }
}

package dev.gyre.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.Function;

/**
 * How a text file stores its characters. The charset is one that decodes the file without loss, so that text which is
 * decoded and encoded again gives the same bytes.
 *
 * @param markLength the bytes of the byte order mark, which is no part of the text
 */
public record Encoding(Charset charset, int markLength) {
    public static final Encoding PLAIN = new Encoding(UTF_8, 0);

    /** A NUL this near the start makes a file binary, as it does for git. */
    public static final int HEAD_BYTES = 8_000;

    /** No more is checked of a file that is too large to be changed anyway. */
    private static final long MAX_CHECKED_BYTES = 64L * 1024 * 1024;

    /** A text, and how its file stores it. */
    public record Decoded(Encoding encoding, String text) {}

    /** Judges by the first bytes alone, taking UTF-8 where there is no mark. Empty for a binary file. */
    public static Optional<Encoding> declared(byte[] head, int length) {
        String start = new String(head, 0, Math.min(length, HEAD_BYTES), StandardCharsets.ISO_8859_1);
        if (start.startsWith("\u00FF\u00FE") && !start.startsWith("\0\0", 2)) {
            return Optional.of(new Encoding(StandardCharsets.UTF_16LE, 2));
        }
        if (start.startsWith("\u00FE\u00FF")) {
            return Optional.of(new Encoding(StandardCharsets.UTF_16BE, 2));
        }
        if (start.indexOf(0) >= 0) {
            return Optional.empty();
        }
        return Optional.of(start.startsWith("\u00EF\u00BB\u00BF") ? new Encoding(UTF_8, 3) : PLAIN);
    }

    /** Judges by the whole content, in constant memory. Empty for a binary file. */
    public static Optional<Encoding> of(Content source) throws IOException {
        byte[] head;
        try (InputStream in = source.open()) {
            head = in.readNBytes(HEAD_BYTES);
        }
        Optional<Encoding> declared = declared(head, head.length);
        if (declared.isEmpty() || decodes(declared.get().charset(), source)) {
            return declared;
        }
        if (declared.get().isWide()) {
            return Optional.empty();
        }
        // Windows-1252 leaves five bytes undefined. Latin-1 holds them all.
        Charset windows = Charset.forName("windows-1252");
        return Optional.of(new Encoding(
                decodes(windows, source) ? windows : StandardCharsets.ISO_8859_1,
                declared.get().markLength()));
    }

    /** Decodes as {@link #of} judges, in one pass if the content is sound. Empty for a binary file. */
    public static Optional<Decoded> decoded(byte[] content) throws IOException {
        Function<Encoding, Decoded> decode = encoding -> new Decoded(encoding, encoding.decode(content));
        Optional<Decoded> sound = declared(content, content.length)
                .map(decode)
                .filter(decoded -> decoded.text().indexOf('\uFFFD') < 0);
        return sound.isPresent() ? sound : of(Content.of(content)).map(decode);
    }

    /** Returns whether even ASCII takes more than a byte. */
    public boolean isWide() {
        return charset.equals(StandardCharsets.UTF_16LE) || charset.equals(StandardCharsets.UTF_16BE);
    }

    public String decode(byte[] content) {
        return new String(content, markLength, content.length - markLength, charset);
    }

    /** Returns the text after the mark. Closing the reader closes the stream. */
    public Reader reader(InputStream content) throws IOException {
        content.skipNBytes(markLength);
        return new InputStreamReader(content, charset);
    }

    private static boolean decodes(Charset charset, Content source) throws IOException {
        try (Reader reader = new InputStreamReader(source.open(), charset.newDecoder())) {
            reader.skip(MAX_CHECKED_BYTES);
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }
}

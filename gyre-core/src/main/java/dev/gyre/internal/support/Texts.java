package dev.gyre.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.error.GyreException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;

/** Cuts, repairs and words text. What it cuts stays well-formed Unicode, which model APIs insist on. */
public final class Texts {
    private static final char REPLACEMENT = '\uFFFD';

    private Texts() {}

    /** Returns at most the first {@code limit} chars, cut between code points. */
    public static String head(String text, int limit) {
        if (text.length() <= limit) {
            return text;
        }
        return text.substring(0, splitsPair(text, limit) ? limit - 1 : limit);
    }

    /** Returns at most the last {@code limit} chars, cut between code points. */
    public static String tail(String text, int limit) {
        if (text.length() <= limit) {
            return text;
        }
        int start = text.length() - limit;
        return text.substring(splitsPair(text, start) ? start + 1 : start);
    }

    /** Returns the first line, ending in an ellipsis if anything was left out. */
    public static String brief(String text, int limit) {
        String whole = text.strip();
        int lineEnd = whole.indexOf('\n');
        String start = head(whole, lineEnd < 0 ? limit : Math.min(lineEnd, limit));
        return start.length() == whole.length() ? whole : start.stripTrailing() + "…";
    }

    /** Replaces each lone surrogate with U+FFFD. */
    public static String wellFormed(String text) {
        char[] repaired = null;
        for (int i = 0, length = text.length(); i < length; i++) {
            if (Character.isSurrogate(text.charAt(i)) && !splitsPair(text, i) && !splitsPair(text, i + 1)) {
                repaired = repaired == null ? text.toCharArray() : repaired;
                repaired[i] = REPLACEMENT;
            }
        }
        return repaired == null ? text : new String(repaired);
    }

    /** Decodes a configuration or instruction file: UTF-8, without its byte order mark, with LF line ends. */
    public static String ofFile(byte[] content) {
        String text = new String(content, UTF_8).replace("\r\n", "\n");
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** Describes a failure in one line, for a user or the model. */
    public static String describe(Throwable failure) {
        boolean onlyWraps = failure instanceof UncheckedIOException || failure instanceof ExecutionException;
        if (onlyWraps && failure.getCause() != null) {
            return describe(failure.getCause());
        }
        String message = failure.getMessage();
        if (message == null || message.isBlank()) {
            return failure.getClass().getSimpleName();
        }
        return failure instanceof GyreException ? message : failure.getClass().getSimpleName() + ": " + message;
    }

    /** Shows a path below the project without the project's folder, and any other as it is. */
    public static String relative(String path, Path project) {
        String prefix = project + "/";
        return path.startsWith(prefix) ? path.substring(prefix.length()) : path;
    }

    /** Returns a block of Markdown code, in a fence that the code itself cannot close. */
    public static String fenced(String language, String code) {
        int longest = 0;
        for (int i = 0, run = 0; i < code.length(); i++) {
            run = code.charAt(i) == '`' ? run + 1 : 0;
            longest = Math.max(longest, run);
        }
        String fence = "`".repeat(Math.max(3, longest + 1));
        return fence + language + "\n" + code.stripTrailing() + "\n" + fence;
    }

    private static boolean splitsPair(String text, int index) {
        return index > 0
                && index < text.length()
                && Character.isSurrogatePair(text.charAt(index - 1), text.charAt(index));
    }
}

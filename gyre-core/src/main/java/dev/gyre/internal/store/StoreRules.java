package dev.gyre.internal.store;

import dev.gyre.error.GyreException;
import dev.gyre.error.SessionBusyException;
import dev.gyre.error.SessionNotFoundException;
import dev.gyre.internal.support.Texts;
import java.io.IOException;

/** What every session store accepts, and the words in which it refuses. */
public final class StoreRules {
    /** Well above the largest message that a model request can hold. */
    public static final int MAX_RECORD_BYTES = 128 * 1024 * 1024;

    private static final int MAX_NAME_LENGTH = 128;

    private StoreRules() {}

    /** Returns whether text can name a session or a blob, and so is safe as a file name. */
    public static boolean isName(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c > 'z' || !(Character.isLetterOrDigit(c) || c == '.' || c == '-' || c == '_')) {
                return false;
            }
        }
        return !name.isEmpty() && name.length() <= MAX_NAME_LENGTH && !name.equals(".") && !name.equals("..");
    }

    /** Returns the name if it is valid. */
    public static String name(String name) {
        if (!isName(name)) {
            throw new GyreException("'" + Texts.brief(name, 200) + "' is not a valid id. Use 1 to " + MAX_NAME_LENGTH
                    + " letters, digits, dots, dashes or underscores.");
        }
        return name;
    }

    /** Fails unless the record is one line within the limit. */
    public static void checkRecord(byte[] record) {
        if (record.length > MAX_RECORD_BYTES) {
            throw new GyreException(
                    "A record of " + record.length + " bytes is over the limit of " + MAX_RECORD_BYTES + ".");
        }
        for (byte b : record) {
            if (b == '\n') {
                throw new GyreException("A record must be one line.");
            }
        }
    }

    public static GyreException missing(String id) {
        return new SessionNotFoundException("No conversation found with session ID: " + id);
    }

    public static GyreException taken(String id) {
        return new GyreException("Session ID " + id + " is already in use. Resume it, or choose another.");
    }

    public static GyreException held(String id) {
        return new SessionBusyException("Session " + id + " is open elsewhere. Close it there, or fork it.");
    }

    public static GyreException released(String id) {
        return new GyreException("This writer no longer holds session " + id + ".");
    }

    /** Describes a failure of the disk. {@code action} completes "Cannot ...". */
    public static GyreException failed(String action, IOException cause) {
        return new GyreException("Cannot " + action + " (" + Texts.describe(cause) + ").", cause);
    }
}

package dev.gyre.internal.tool.search;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Guards against the one way to hang RE2/J. Its case tables are older than the JDK's, and it compiles for ever when it
 * has to fold one of nine old Cyrillic letters, alone or in a range.
 */
final class CaseFolding {
    private static final Pattern FLAG = Pattern.compile("\\(\\?[a-zA-Z]*i");
    private static final Pattern CODE_POINT = Pattern.compile("\\\\x\\{0*(\\p{XDigit}{1,6})}");
    private static final Pattern LETTER = Pattern.compile("[\\x{1C80}-\\x{1C88}]");
    private static final Pattern RANGE = Pattern.compile("[\\x00-\\x{1C7F}]-\\\\?[^\\x00-\\x{1C88}]");

    private CaseFolding() {}

    static boolean isSwitchedOnIn(String regex) {
        return FLAG.matcher(regex).find();
    }

    /** Errs on the safe side: it does not check that what looks like a range is inside brackets. */
    static boolean wouldHang(String regex) {
        String plain = CODE_POINT.matcher(regex).replaceAll(escape -> {
            int codePoint = Math.min(Integer.parseInt(escape.group(1), 16), Character.MAX_CODE_POINT);
            return Matcher.quoteReplacement(Character.toString(codePoint));
        });
        return LETTER.matcher(plain).find()
                || (plain.contains("[") && RANGE.matcher(plain).find());
    }
}

package dev.gyre.testkit;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one Claude model accepts. A name that is not a Claude model's, as behind a gateway, is held only to the rules
 * that all models share.
 *
 * @param version the major and minor version as two digits, such as 56; 0 if unknown
 */
record ClaudeModel(String family, int version) {
    private static final Pattern ID = Pattern.compile("claude-(opus|sonnet|haiku|fable)-(\\d)(?:-(\\d)(?!\\d))?");

    static ClaudeModel named(String id) {
        Matcher match = ID.matcher(id);
        return match.find()
                ? new ClaudeModel(
                        match.group(1), Integer.parseInt(match.group(2) + requireNonNullElse(match.group(3), "0")))
                : new ClaudeModel("", 0);
    }

    boolean acceptsThinking(String type, String effort) {
        boolean topEffort = effort.equals("xhigh") || effort.equals("max");
        return switch (type) {
            case "adaptive" -> !before(46);
            case "enabled" -> version < 47;
            case "between_tools" -> version == 0 || is("sonnet", 55);
            case "disabled" ->
                (is("opus", 50) || is("haiku", 55)) ? !topEffort : (!bindsThinking() && !family.equals("fable"));
            default -> false;
        };
    }

    boolean acceptsEffort(String effort) {
        return switch (effort) {
            case "low", "medium", "high", "max" -> !is("haiku", 45);
            case "xhigh" -> !before(47);
            default -> false;
        };
    }

    boolean acceptsForcedTool() {
        return !bindsThinking() || family.equals("haiku");
    }

    boolean acceptsSampling() {
        return version < 47;
    }

    boolean acceptsPrefill() {
        return version < 46;
    }

    boolean acceptsSystemMessages() {
        return !before(48) && !is("sonnet", 50);
    }

    boolean bindsThinking() {
        return version >= (family.equals("fable") ? 51 : 55);
    }

    int maxOutput() {
        return version == 0 ? Integer.MAX_VALUE : before(46) ? 64_000 : 128_000;
    }

    /** Returns how many images, and how many PDF pages, one request may hold. */
    int maxMedia() {
        return before(46) ? 100 : 600;
    }

    int maxImageTokens() {
        return before(47) ? 1_568 : 4_784;
    }

    int shortestCachedPrefix() {
        if (before(46) || is("opus", 46)) {
            return 4_096;
        }
        if (is("opus", 47)) {
            return 2_048;
        }
        return before(50) || is("sonnet", 50) ? 1_024 : 512;
    }

    private boolean is(String otherFamily, int otherVersion) {
        return family.equals(otherFamily) && version == otherVersion;
    }

    private boolean before(int otherVersion) {
        return version != 0 && version < otherVersion;
    }
}

package dev.gyre.cli.terminal.text;

import java.time.Duration;
import java.time.Instant;

/** Writes amounts as people read them. */
public final class Words {
    private Words() {}

    /** Returns {@code 1 line} or {@code 2 lines}. */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Returns {@code 7ms}, {@code 0.4s}, {@code 12s} or {@code 3m 05s}. */
    public static String time(Duration time) {
        if (time.toMillis() < 100) {
            return time.toMillis() + "ms";
        } else if (time.toSeconds() < 10) {
            return time.toSeconds() + "." + time.toMillisPart() / 100 + "s";
        }
        return time.toMinutes() == 0
                ? time.toSeconds() + "s"
                : "%dm %02ds".formatted(time.toMinutes(), time.toSecondsPart());
    }

    public static String age(Instant then, Instant now) {
        Duration age = Duration.between(then, now);
        if (age.toMinutes() < 1) {
            return "just now";
        } else if (age.toHours() < 1) {
            return count(age.toMinutes(), "minute") + " ago";
        }
        return (age.toDays() < 1 ? count(age.toHours(), "hour") : count(age.toDays(), "day")) + " ago";
    }

    /** Returns {@code 950} or {@code 12k}. */
    public static String tokens(long count) {
        return count < 1000 ? Long.toString(count) : Math.round(count / 1000.0) + "k";
    }
}

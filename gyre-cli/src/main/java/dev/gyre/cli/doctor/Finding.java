package dev.gyre.cli.doctor;

/** What one check found. If that is not all well, the text says what to mend. */
public record Finding(Grade grade, String topic, String text) {
    /** How much it matters. */
    public enum Grade {
        OK,
        WARN,
        FAIL
    }

    static Finding ok(String topic, String text) {
        return new Finding(Grade.OK, topic, text);
    }

    static Finding warn(String topic, String text) {
        return new Finding(Grade.WARN, topic, text);
    }

    static Finding fail(String topic, String text) {
        return new Finding(Grade.FAIL, topic, text);
    }
}

package dev.gyre.internal.permission;

/** What a command needs in order to run, from the least to the most. */
enum Requirement {
    FREE,
    READS_ELSEWHERE,
    CHANGES,
    NEEDS_EXACT_RULE;

    Requirement atLeast(Requirement other) {
        return compareTo(other) < 0 ? other : this;
    }
}

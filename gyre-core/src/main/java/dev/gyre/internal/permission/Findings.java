package dev.gyre.internal.permission;

import dev.gyre.internal.support.Texts;
import dev.gyre.permission.Behavior;
import dev.gyre.permission.PermissionUpdate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What was found out about the parts of one call. The gravest finding decides for the whole. */
final class Findings {
    /** From the mildest to the gravest. */
    private enum Weight {
        ALLOWED,
        NEEDS_APPROVAL,
        PROTECTED,
        NEEDS_PERSON,
        RULE_ASKS,
        DENIED
    }

    private static final int MAX_REASONS = 5;

    private final Set<String> reasons = new LinkedHashSet<>();
    private final List<PermissionUpdate> suggestions = new ArrayList<>();
    private Weight weight = Weight.ALLOWED;
    private boolean readOnly = true;

    /** Puts a command or path in a sentence. */
    static String quote(Object part) {
        return "`" + Texts.brief(part.toString(), 200) + "`";
    }

    void allow(String reason) {
        add(Weight.ALLOWED, reason);
    }

    void allow(String part, Rule rule) {
        allow(part + " is allowed by " + rule + ".");
    }

    void needApproval(String reason, List<PermissionUpdate> remedies) {
        add(Weight.NEEDS_APPROVAL, reason);
        suggestions.addAll(remedies);
    }

    void protect(String reason) {
        add(Weight.PROTECTED, reason);
    }

    void needPerson(String reason) {
        add(Weight.NEEDS_PERSON, reason);
    }

    /** Records a question on behalf of a rule, which is put in every mode. */
    void insist(String reason) {
        add(Weight.RULE_ASKS, reason);
    }

    void deny(String reason) {
        add(Weight.DENIED, reason);
    }

    void restrict(String part, Rule rule) {
        if (rule.behavior() == Behavior.DENY) {
            deny(part + " is refused by " + rule + ".");
        } else {
            insist(part + " needs approval, by " + rule + ".");
        }
    }

    void changesSomething() {
        readOnly = false;
    }

    Verdict verdict(boolean bypass, boolean mayAsk) {
        String reason = reasons.isEmpty() ? "It does nothing." : String.join(" ", reasons);
        if (weight == Weight.ALLOWED || weight == Weight.DENIED) {
            boolean denied = weight == Weight.DENIED;
            return new Verdict(denied ? Behavior.DENY : Behavior.ALLOW, reason, denied, readOnly, List.of());
        }
        if (bypass && weight.compareTo(Weight.PROTECTED) <= 0) {
            return new Verdict(Behavior.ALLOW, "The mode bypassPermissions allows it.", false, readOnly, List.of());
        }
        boolean explicit = weight == Weight.PROTECTED || weight == Weight.RULE_ASKS;
        return new Verdict(
                mayAsk ? Behavior.ASK : Behavior.DENY,
                mayAsk ? reason : reason + " In this mode, what needs approval is refused.",
                explicit,
                readOnly,
                explicit
                        ? List.of()
                        : suggestions.size() < 2
                                ? List.copyOf(suggestions)
                                : List.copyOf(new LinkedHashSet<>(suggestions)));
    }

    private void add(Weight found, String reason) {
        if (found.compareTo(weight) > 0) {
            weight = found;
            reasons.clear();
        }
        if (found == weight && reasons.size() < MAX_REASONS) {
            reasons.add(reason);
        }
    }
}

package dev.gyre.internal.permission;

import dev.gyre.internal.permission.Rule.Scope;
import dev.gyre.tool.Access;
import java.net.URI;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Judges a call by the rules that name its tool, and then by what it would touch. */
final class CallJudge {
    private final Hearing hearing;
    private final RuleSet rules;
    private final Findings findings;
    private final String tool;

    CallJudge(Hearing hearing) {
        this.hearing = hearing;
        this.rules = hearing.rules();
        this.findings = hearing.findings();
        this.tool = hearing.tool();
    }

    @SuppressWarnings("IfChainToSwitch") // a pattern switch generates a class on first use, which a cold JVM feels
    void judge(JsonNode input, Access access) {
        restrictByName(
                input, access instanceof Access.Write ? "Edit" : access instanceof Access.Command ? "Bash" : tool);
        if (access instanceof Access.Command command) {
            new CommandJudge(hearing, command).judge();
        } else if (access instanceof Access.Read read) {
            new PathJudge(hearing).read(Target.of(read.path()));
        } else if (access instanceof Access.Write write) {
            new PathJudge(hearing).write(Target.of(write.path()), "Writing " + Findings.quote(write.path()));
        } else if (access instanceof Access.Fetch fetch) {
            fetch(fetch.address());
        } else if (access instanceof Access.Delegation delegation) {
            delegate(delegation.subject());
        } else if (access instanceof Access.Harmless) {
            findings.allow(tool + " needs no approval.");
        } else if (access instanceof Access.Interaction) {
            findings.changesSomething();
            findings.needPerson(tool + " needs the user's answer.");
        } else {
            unknown();
        }
    }

    private void restrictByName(JsonNode input, String family) {
        for (Rule rule : rules.restrictionsByName()) {
            boolean matches = rule.scope() == Scope.TOOL
                    ? rule.namesTool(tool)
                            || (!family.equals(tool) && rule.text().equals(family))
                    : rule.matchesField(tool, input);
            if (matches) {
                findings.restrict("This call of " + tool, rule);
            }
        }
    }

    private void fetch(URI address) {
        if (address.getHost() == null) {
            findings.deny(Findings.quote(address) + " has no host name that rules could be checked against.");
            return;
        }
        String host = Rule.hostName(address.getHost());
        String part = "Fetching from " + Findings.quote(host);
        Predicate<Rule> covers = rule -> (rule.namesTool("WebFetch") || rule.namesTool(tool)) && rule.matchesHost(host);
        restrictSubject(part, covers);
        Rule grant =
                rules.grants(Scope.SUBJECT).stream().filter(covers).findFirst().orElse(rules.grantOf(tool));
        hearing.settle(part, grant, "WebFetch(domain:" + host + ")");
    }

    private void delegate(String subject) {
        String part = tool + " " + Findings.quote(subject);
        findings.changesSomething();
        restrictSubject(part, rule -> rule.namesTool(tool) && rule.matchesSubject(subject));
        findings.allow(part + " needs no approval, as its own calls are judged.");
    }

    private void unknown() {
        findings.changesSomething();
        if (hearing.planning()) {
            hearing.holdForPlan(tool);
        } else {
            hearing.settle(tool, rules.grantOf(tool), tool);
        }
    }

    private void restrictSubject(String part, Predicate<Rule> covers) {
        rules.restrictions(Scope.SUBJECT).stream().filter(covers).forEach(rule -> findings.restrict(part, rule));
    }
}

package dev.gyre.internal.permission.shell;

import dev.gyre.internal.support.Texts;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the places where tree-sitter's reading of a command may differ from Bash's, or where Bash evaluates data
 * as code. The grammar was made for highlighting and forgives much, so only known node types pass, every character
 * must be accounted for, and no plain token may hold a substitution.
 */
final class TreeAudit {
    private static final Set<String> STRUCTURES = Set.of(("program list pipeline subshell compound_statement"
                    + " redirected_statement negated_command if_statement elif_clause else_clause for_statement"
                    + " while_statement do_group case_statement case_item process_substitution variable_assignments"
                    + " unary_expression binary_expression parenthesized_expression")
            .split(" "));
    private static final Set<String> ONE_LINE = Set.of(
            "command declaration_command unset_command test_command file_redirect herestring_redirect".split(" "));
    private static final Set<String> ONE_WORD =
            Set.of("command_name", "variable_assignment", "concatenation", "brace_expression");
    private static final Set<String> TOKENS = Set.of(
            "word number variable_name special_variable_name file_descriptor test_operator extglob_pattern".split(" "));

    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+|[@*?#!$-])");
    private static final Pattern SIMPLE_EXPANSION = Pattern.compile(
            "\\$\\{#?(\\w+(\\[(\\d+|[@*])\\])?|[@*?#])((:?[-+?]|##?|%%?|//?|\\^\\^?|,,?)[\\w ./*:,=+-]*)?}");
    private static final Pattern CONSTANT_ARITHMETIC = Pattern.compile("\\$\\(\\([\\d\\s+*/%()<>=!-]*\\)\\)");
    private static final Pattern DELIMITER = Pattern.compile("(['\"]?)([\\w.-]+)\\1");
    private static final Pattern ESCAPE = Pattern.compile("\\\\[^\\n]");
    private static final Pattern EXPANDS = Pattern.compile("`|\\$[(\\[{]|\\\\\\n");
    private static final Pattern BREAKS_WORD = Pattern.compile("[\\s;&|<>()'\"]");

    private final String source;
    private @Nullable String objection;

    private TreeAudit(String source) {
        this.source = source;
    }

    /** Names the first construct that cannot be vouched for, or returns null. */
    static @Nullable String objection(Node root, String source) {
        TreeAudit audit = new TreeAudit(source);
        audit.require(!Script.hasControlCharacter(source), "a control character");
        audit.require(!root.faulty(), "syntax that could not be parsed");
        audit.gap(0, root.start(), true);
        audit.gap(root.end(), source.length(), true);
        audit.check(root);
        return audit.objection;
    }

    private void check(Node node) {
        if (objection != null) {
            return;
        }
        String type = node.type();
        if (STRUCTURES.contains(type) || ONE_LINE.contains(type)) {
            require(node.child("((") == null, "arithmetic");
            children(node, STRUCTURES.contains(type));
            return;
        }
        if (ONE_WORD.contains(type)) {
            oneWord(node);
            return;
        }
        String text = source.substring(node.start(), node.end());
        switch (type) {
            case "simple_expansion" -> require(VARIABLE.matcher(text.strip()).matches(), "the expansion " + text);
            case "command_substitution" -> {
                // Bash ends backquotes at the next one and unescapes what is between them before it parses that.
                boolean plain = text.strip().matches("`[^`\\\\#'\"]*`");
                require(plain || text.strip().matches("(?s)\\$\\([^(].*"), "quoting inside backquotes");
                children(node, true);
            }
            case "string" -> string(node);
            case "raw_string" -> require(text.indexOf('\'', 1) == text.length() - 1, "unusual quoting");
            case "ansi_c_string" -> require(!text.contains("\\'") && !text.contains("\\\\"), "unusual quoting");
            case "expansion" -> require(SIMPLE_EXPANSION.matcher(text.strip()).matches(), "the expansion " + text);
            case "arithmetic_expansion" ->
                require(CONSTANT_ARITHMETIC.matcher(text.strip()).matches(), "arithmetic on variables");
            case "comment" ->
                require(node.start() == 0 || followsBlank(node.start()), "a # that may not start a comment");
            case "heredoc_redirect" -> hereDocument(node);
            default -> token(node, text);
        }
    }

    private void oneWord(Node node) {
        int at = node.start();
        for (Node child : node.children()) {
            require(
                    child.start() == at
                            && !source.startsWith(" ", at)
                            && !source.startsWith("\t", at)
                            && !source.startsWith("\n", at),
                    "unusual spacing");
            check(child);
            at = child.end();
        }
        require(at == node.end(), "unusual spacing");
    }

    private void token(Node node, String text) {
        if (node.named()) {
            require(TOKENS.contains(node.type()), "a " + node.type().replace('_', ' '));
            String bare = ESCAPE.matcher(text).replaceAll("_");
            require(!EXPANDS.matcher(bare).find() && !BREAKS_WORD.matcher(bare).find(), "the word " + text);
            require(node.children().isEmpty(), "the word " + text);
        } else {
            require(text.strip().equals(node.type().strip()) && !text.equals("``"), "the token " + text);
        }
    }

    private void children(Node node, boolean manyLines) {
        int at = node.start();
        for (Node child : node.children()) {
            gap(at, child.start(), manyLines);
            check(child);
            at = child.end();
        }
        gap(at, node.end(), manyLines);
    }

    /** Between tokens there may be only blanks, and a continued line must not join two of them into one word. */
    private void gap(int from, int to, boolean manyLines) {
        for (int i = from; i < to; i++) {
            char c = source.charAt(i);
            if (source.startsWith("\\\n", i) && followsBlank(i) && source.charAt(i - 1) != '\n') {
                i++;
            } else {
                require(c == ' ' || c == '\t' || (c == '\n' && manyLines), "unusual spacing");
            }
        }
    }

    private boolean followsBlank(int index) {
        return index > 0 && " \t\n".indexOf(source.charAt(index - 1)) >= 0 && !source.startsWith("\\", index - 2);
    }

    /** Outside its expansions, a string in double quotes must hold nothing that expands or ends it. */
    private void string(Node node) {
        int at = source.indexOf('"', node.start()) + 1;
        for (Node child : node.children()) {
            if (child.named() && !child.type().equals("string_content")) {
                quotedText(at, child.start());
                check(child);
                at = child.end();
            }
        }
        quotedText(at, node.end() - 1);
    }

    private void quotedText(int from, int to) {
        String bare = ESCAPE.matcher(source.substring(from, Math.max(from, to))).replaceAll("_");
        require(!EXPANDS.matcher(bare).find() && !bare.contains("\"") && !bare.endsWith("\\"), "unusual quoting");
    }

    /** Finds the document's extent by Bash's rules, and insists that the grammar found the same. */
    private void hereDocument(Node node) {
        Node start = node.child("heredoc_start");
        Node end = node.child("heredoc_end");
        Matcher delimiter = DELIMITER.matcher(start == null ? "" : source.substring(start.start(), start.end()));
        int lineEnd = start == null ? -1 : source.indexOf('\n', start.end());
        if (start == null || end == null || !delimiter.matches() || lineEnd < 0 || lineEnd > end.start()) {
            require(false, "an unusual here-document");
            return;
        }
        int at = start.end();
        require(" \t\n".indexOf(source.charAt(at)) >= 0, "an unusual here-document");
        for (Node child : node.children()) {
            if (child.start() >= start.end() && !child.type().matches("heredoc_(body|end)")) {
                require(child.end() <= lineEnd, "a command that goes on after a here-document starts");
                gap(at, child.start(), false);
                check(child);
                at = child.end();
            }
        }
        gap(at, lineEnd, false);
        require(!source.substring(start.end(), lineEnd).contains("<<"), "two here-documents on a line");
        String body = source.substring(lineEnd + 1, end.end());
        require(endsAtLastLine(body, delimiter.group(2), node.child("<<-") != null), "an unusual here-document");
        require(end.end() == source.length() || source.charAt(end.end()) == '\n', "an unusual here-document");
        if (delimiter.group(1).isEmpty()) {
            String bare = SIMPLE_EXPANSION
                    .matcher(ESCAPE.matcher(body).replaceAll("_"))
                    .replaceAll("_");
            require(!EXPANDS.matcher(bare).find(), "a substitution in a here-document");
        }
    }

    private static boolean endsAtLastLine(String body, String delimiter, boolean stripsTabs) {
        List<String> lines = body.lines().toList();
        return !lines.isEmpty()
                && lines.getLast().replaceFirst(stripsTabs ? "^\t+" : "^", "").equals(delimiter)
                && lines.stream()
                                .filter(line -> line.strip().startsWith(delimiter))
                                .count()
                        == 1;
    }

    private void require(boolean condition, String otherwise) {
        if (!condition && objection == null) {
            objection = Texts.brief(otherwise, 80);
        }
    }
}

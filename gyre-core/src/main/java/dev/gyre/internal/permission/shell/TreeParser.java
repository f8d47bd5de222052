package dev.gyre.internal.permission.shell;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.permission.shell.Script.Command;
import dev.gyre.internal.permission.shell.Script.Part;
import dev.gyre.internal.permission.shell.Script.Redirection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the commands and redirections of a syntax tree. {@link TreeAudit} says whether the tree can be believed. */
final class TreeParser {
    private final String source;
    private final List<Part> parts = new ArrayList<>();
    private @Nullable String obscurity;
    private int loops;

    private TreeParser(String source) {
        this.source = source;
    }

    static Script parse(String source) {
        Node root = Node.parse(source);
        TreeParser parser = new TreeParser(source);
        parser.obscurity = TreeAudit.objection(root, source);
        parser.visit(root);
        return new Script(parser.parts, parser.obscurity);
    }

    private void visit(Node node) {
        switch (node.type()) {
            case "command", "declaration_command", "unset_command" -> command(node);
            case "test_command" -> test(node);
            case "variable_assignment" -> {
                visitChildren(node);
                parts.add(new Command(List.of(Word.read(text(node))), List.of(), false));
            }
            case "file_redirect" -> fileRedirection(node);
            case "heredoc_redirect" -> {
                appendToLastCommand(words(inField(node, "argument")));
                visitChildren(node);
            }
            case "for_statement", "while_statement" -> loop(node);
            default -> visitChildren(node);
        }
    }

    private void visitChildren(Node node) {
        for (Node child : node.children()) {
            visit(child);
        }
    }

    private void command(Node node) {
        List<Node> pieces = new ArrayList<>();
        for (Node child : node.children()) {
            if (child.type().endsWith("_redirect")) {
                visit(child);
            } else {
                visitSubstitutionsIn(child);
                if (!child.type().equals("comment")) {
                    pieces.add(child);
                }
            }
        }
        List<Word> words = words(pieces);
        int name = 0;
        while (name < words.size() && Script.isAssignment(words.get(name).source())) {
            name++;
        }
        Command command = new Command(words.subList(0, name), words.subList(name, words.size()), false);
        if (loops > 0 && words.stream().anyMatch(word -> Programs.changesFolder(word.text()))) {
            obscure("a change of folder in a loop");
        }
        parts.add(command);
    }

    private void visitSubstitutionsIn(Node word) {
        if (word.type().equals("variable_assignment")) {
            visitChildren(word);
        } else {
            visit(word);
        }
    }

    /** The grammar reads a test as an expression. To the rules it is a command with words. */
    private void test(Node node) {
        visitChildren(node);
        List<Node> pieces = new ArrayList<>();
        flatten(node, pieces);
        List<Word> words = words(pieces);
        if (text(node).startsWith("[[")) {
            words.set(0, Word.literal("["));
        } else if (words.stream().anyMatch(word -> word.source().matches("[<>|&()].*"))) {
            obscure("an operator inside [ ]");
        }
        parts.add(Command.of(words));
    }

    private static void flatten(Node node, List<Node> pieces) {
        for (Node child : node.children()) {
            if (child.type().endsWith("_expression")) {
                flatten(child, pieces);
            } else {
                pieces.add(child);
            }
        }
    }

    private void loop(Node node) {
        for (Node variable : inField(node, "variable")) {
            parts.add(new Command(List.of(Word.literal(text(variable) + "=")), List.of(), false));
        }
        loops++;
        visitChildren(node);
        loops--;
    }

    private void fileRedirection(Node node) {
        String operator = node.children().stream()
                .filter(child -> !child.named())
                .map(Node::type)
                .findFirst()
                .orElse(">");
        List<Word> words = words(inField(node, "destination"));
        int targets = operator.endsWith("-") || words.isEmpty() ? 0 : 1;
        if (operator.startsWith("&") && words.size() > 1) {
            obscure("words after &>");
        }
        appendToLastCommand(words.subList(targets, words.size()));
        visitChildren(node);
        Redirection opened = targets == 0 ? null : Script.redirection(operator, words.getFirst());
        if (opened != null) {
            parts.add(opened);
        }
    }

    /** The grammar gives a redirection all the words after it, though they are arguments of the command before. */
    private void appendToLastCommand(List<Word> arguments) {
        if (arguments.isEmpty()) {
            return;
        }
        obscure("arguments after a redirection");
        for (int i = parts.size() - 1; i >= 0; i--) {
            if (parts.get(i) instanceof Command last) {
                List<Word> words = new ArrayList<>(last.words());
                words.addAll(arguments);
                parts.set(i, new Command(last.assignments(), words, false));
                return;
            }
        }
    }

    /** Joins the pieces that touch, which the shell reads as one word. */
    private List<Word> words(List<Node> pieces) {
        List<Word> words = new ArrayList<>();
        int first = 0;
        for (int i = 0; i < pieces.size(); i++) {
            if (i + 1 == pieces.size()
                    || pieces.get(i + 1).start() > pieces.get(i).end()) {
                words.add(Word.read(source.substring(
                        pieces.get(first).start(), pieces.get(i).end())));
                first = i + 1;
            }
        }
        return words;
    }

    private static List<Node> inField(Node node, String field) {
        return node.children().stream()
                .filter(child -> child.field().equals(field))
                .toList();
    }

    private String text(Node node) {
        return source.substring(node.start(), node.end());
    }

    private void obscure(String why) {
        obscurity = requireNonNullElse(obscurity, why);
    }
}

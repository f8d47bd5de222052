package dev.gyre.internal.permission.shell;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.treesitter.TSLanguage;
import org.treesitter.TSNode;
import org.treesitter.TSParser;
import org.treesitter.TSTree;
import org.treesitter.TSTreeCursor;
import org.treesitter.TreeSitterBash;

/**
 * A node of tree-sitter's Bash grammar, copied out of native memory. The binding unpacks its libraries on first use,
 * each to a new file with a random name in the temporary folder, so processes share nothing.
 *
 * @param field its role in its parent, or empty
 * @param named false for punctuation and keywords
 * @param faulty whether it holds a syntax error
 */
record Node(String type, String field, boolean named, boolean faulty, int start, int end, List<Node> children) {
    private static final int MAX_DEPTH = 400;
    private static final TSLanguage BASH = new TreeSitterBash();

    static Node parse(String source) {
        try (TSParser parser = new TSParser()) {
            parser.setLanguage(BASH);
            try (TSTree tree = parser.parseString(null, ascii(source));
                    TSTreeCursor cursor = new TSTreeCursor(tree.getRootNode())) {
                return copy(cursor, 0);
            }
        }
    }

    /** No other character means anything to the shell, and with these alone a byte offset is a string index. */
    private static String ascii(String source) {
        char[] characters = source.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            characters[i] = characters[i] < 128 ? characters[i] : '_';
        }
        // The grammar loses the dash in "python - <<EOF", so it is shown a letter's stand-in there too.
        return new String(characters).replace(" - <<", " _ <<");
    }

    private static Node copy(TSTreeCursor cursor, int depth) {
        if (depth > MAX_DEPTH) {
            throw new GyreException("the command is nested more than " + MAX_DEPTH + " deep");
        }
        TSNode node = cursor.currentNode();
        String field = requireNonNullElse(cursor.currentFieldName(), "");
        List<Node> children = new ArrayList<>();
        if (cursor.gotoFirstChild()) {
            do {
                children.add(copy(cursor, depth + 1));
            } while (cursor.gotoNextSibling());
            cursor.gotoParent();
        }
        return new Node(
                node.getType(),
                field,
                node.isNamed(),
                node.hasError(),
                node.getStartByte(),
                node.getEndByte(),
                children);
    }

    @Nullable
    Node child(String childType) {
        for (Node child : children) {
            if (child.type.equals(childType)) {
                return child;
            }
        }
        return null;
    }
}

package dev.gyre.internal.undo;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A file or folder as a scan saw it. A later scan reuses the nodes in which nothing changed, so comparing two trees
 * takes time in proportion to their difference. Once a scan has returned it, a tree is never altered.
 */
final class Node {
    static final Node ABSENT = new Node(Stat.UNSETTLED, Version.ABSENT, Map.of());

    final long stamp;
    final Map<String, Node> children;
    /** How many files and folders this is, with all below it. */
    final int size;

    Version version;

    Node(long stamp, Version version, Map<String, Node> children) {
        this.stamp = stamp;
        this.version = version;
        this.children = children;
        int count = 1;
        for (Node child : children.values()) {
            count += child.size;
        }
        this.size = count;
    }

    Node child(String name) {
        return children.getOrDefault(name, ABSENT);
    }

    /** Lists the paths whose version differs in a later tree, parents first, whether they are covered or not. */
    List<Change> differences(Node later) {
        List<Change> found = new ArrayList<>();
        compare("", later, false, found);
        return found;
    }

    /**
     * Lists the changes that lead to a later tree. Where either side is unknown, as when a folder has stopped being
     * ignored, nothing at or below that path can be called created or deleted, so it is only named.
     */
    List<Change> changes(Node later) {
        List<Change> found = new ArrayList<>();
        compare("", later, true, found);
        return found;
    }

    @SuppressWarnings("ReferenceEquality") // a reused node is the very same object
    private void compare(String path, Node later, boolean stopAtUnknown, List<Change> found) {
        if (stopAtUnknown && !(version.isKnown() && later.version.isKnown())) {
            if (stamp != later.stamp || stamp == Stat.UNSETTLED || !version.equals(later.version)) {
                found.add(Change.notCovered(path, version.isKnown() ? later.version : version));
            }
            return;
        }
        if (!path.isEmpty() && !version.equals(later.version)) {
            found.add(new Change(path, version, later.version));
        }
        if (this != later) {
            Set<String> names = new TreeSet<>(children.keySet());
            names.addAll(later.children.keySet());
            for (String name : names) {
                if (child(name) != later.child(name)) {
                    child(name).compare(join(path, name), later.child(name), stopAtUnknown, found);
                }
            }
        }
    }

    /** Returns this tree with another version at a path. */
    Node with(String path, Version newVersion) {
        int slash = path.indexOf('/');
        String name = slash < 0 ? path : path.substring(0, slash);
        Map<String, Node> changed = new HashMap<>(children);
        changed.put(
                name,
                slash < 0
                        ? new Node(stamp, newVersion, child(name).children)
                        : child(name).with(path.substring(slash + 1), newVersion));
        return new Node(stamp, version, changed);
    }

    static String join(String path, String name) {
        return path.isEmpty() ? name : String.join("/", path, name);
    }

    /** Returns the stored form: stamp, version and the number of children, then each child after its name. */
    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            writeTo(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private void writeTo(DataOutputStream out) throws IOException {
        out.writeLong(stamp);
        out.writeUTF(version.encode());
        out.writeInt(children.size());
        for (Map.Entry<String, Node> child : children.entrySet()) {
            out.writeUTF(child.getKey());
            child.getValue().writeTo(out);
        }
    }

    static Node decode(byte[] bytes) {
        try {
            return readFrom(new DataInputStream(new ByteArrayInputStream(bytes)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Node readFrom(DataInputStream in) throws IOException {
        long stamp = in.readLong();
        Version version = Version.decode(in.readUTF());
        int count = in.readInt();
        Map<String, Node> children = count == 0 ? Map.of() : HashMap.newHashMap(count);
        for (int i = 0; i < count; i++) {
            children.put(in.readUTF(), readFrom(in));
        }
        return new Node(stamp, version, children);
    }
}

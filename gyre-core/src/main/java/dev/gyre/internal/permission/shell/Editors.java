package dev.gyre.internal.permission.shell;

import dev.gyre.internal.permission.shell.Effects.Depth;
import dev.gyre.internal.permission.shell.Effects.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The programs whose job is to change the files that they name. */
final class Editors {
    private Editors() {}

    static Effects effects(String name, List<Word> words, Path folder) {
        Arguments arguments = Arguments.of(words, "");
        return switch (name) {
            case "mkdir" -> changing(arguments.hasOnly("pv", "parents"), arguments.operands(), Depth.NONE);
            case "rmdir" -> changing(arguments.hasOnly("v"), arguments.operands(), Depth.NONE);
            case "touch" -> changing(arguments.hasOnly("acm"), arguments.operands(), Depth.NONE);
            case "rm" -> changing(arguments.hasOnly("dfrRv", "force", "recursive"), arguments.operands(), Depth.ALL);
            case "tee", "truncate", "unlink", "shred" -> changing(false, arguments.operands(), Depth.NONE);
            case "chmod", "chown", "chgrp" ->
                changing(false, arguments.operands(), arguments.hasAny("R", "recursive") ? Depth.ALL : Depth.NONE);
            case "cp", "mv", "ln", "install" -> transfer(name, Arguments.of(words, "tS"), folder);
            case "dd" -> new Effects(Kind.OPEN, valuesOf("if=", words), valuesOf("of=", words), Depth.NONE);
            case "sed" -> Sed.effects(words);
            default -> Effects.unknown(arguments.possibleFiles());
        };
    }

    private static Effects changing(boolean plain, List<Word> files, Depth depth) {
        return new Effects(plain ? Kind.EDIT : Kind.OPEN, List.of(), files, depth);
    }

    private static Effects transfer(String name, Arguments arguments, Path folder) {
        List<Word> sources = new ArrayList<>(arguments.operands());
        List<Word> targets = new ArrayList<>(arguments.valuesOf("t", "target-directory"));
        if (targets.isEmpty()) {
            targets.add(sources.size() < 2 ? Programs.HERE : sources.removeLast());
        }
        List<Word> writes = new ArrayList<>(name.equals("mv") ? sources : List.of());
        for (Word target : targets) {
            if (target.isLiteral() && !arguments.hasAny("T") && Files.isDirectory(folder.resolve(target.text()))) {
                sources.forEach(source -> writes.add(inside(target, source)));
            } else {
                writes.add(target);
            }
        }
        boolean plain = (name.equals("cp") || name.equals("mv")) && arguments.hasOnly("afnprRv", "force", "recursive");
        return new Effects(plain ? Kind.EDIT : Kind.OPEN, sources, writes, Depth.ALL);
    }

    private static Word inside(Word folder, Word file) {
        Path name = Path.of(file.text()).getFileName();
        return file.isLiteral() ? Word.literal(folder.text() + "/" + (name == null ? "" : name)) : file;
    }

    private static List<Word> valuesOf(String key, List<Word> words) {
        return words.stream()
                .filter(word -> word.text().startsWith(key))
                .map(word -> word.isLiteral() ? Word.literal(word.text().substring(key.length())) : word)
                .toList();
    }
}

package dev.gyre.internal.tool.search;

import dev.gyre.internal.file.Glob;
import dev.gyre.internal.support.Lists;
import dev.gyre.internal.tool.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Grep's {@code glob} and {@code type}: which files to search, by their paths from the root. */
final class FileFilter {
    private static final Map<String, String> TYPES = Map.ofEntries(
            Map.entry("c", "*.{c,h}"),
            Map.entry("cpp", "*.{cpp,cc,cxx,hpp,hh,hxx,h,inl}"),
            Map.entry("csharp", "*.cs"),
            Map.entry("css", "*.{css,scss}"),
            Map.entry("docker", "*Dockerfile*"),
            Map.entry("elixir", "*.{ex,exs}"),
            Map.entry("gradle", "*.{gradle,gradle.kts}"),
            Map.entry("haskell", "*.{hs,lhs}"),
            Map.entry("html", "*.{html,htm}"),
            Map.entry("js", "*.{js,jsx,mjs,cjs,vue}"),
            Map.entry("javascript", "*.{js,jsx,mjs,cjs}"),
            Map.entry("kotlin", "*.{kt,kts}"),
            Map.entry("make", "{[Mm]akefile,GNUmakefile,*.mk}"),
            Map.entry("markdown", "*.{md,mdx,markdown}"),
            Map.entry("md", "*.{md,mdx,markdown}"),
            Map.entry("perl", "*.{pl,pm}"),
            Map.entry("protobuf", "*.proto"),
            Map.entry("py", "*.{py,pyi}"),
            Map.entry("python", "*.{py,pyi}"),
            Map.entry("ruby", "{*.rb,*.gemspec,Gemfile,Rakefile}"),
            Map.entry("rust", "*.rs"),
            Map.entry("sh", "*.{sh,bash,zsh}"),
            Map.entry("ts", "*.{ts,tsx,mts,cts}"),
            Map.entry("typescript", "*.{ts,tsx,mts,cts}"),
            Map.entry("yaml", "*.{yaml,yml}"));

    private final List<Glob> included = new ArrayList<>();
    private final List<Glob> excluded = new ArrayList<>();
    private final List<Glob> ofType = new ArrayList<>();

    FileFilter(Input input) {
        String globs = input.optionalText("glob").orElse("").replace(", ", ",");
        for (String glob : Lists.ofGlobs(globs, Lists.ANY_SEPARATOR)) {
            boolean negated = glob.startsWith("!");
            add(negated ? glob.substring(1) : glob, negated ? excluded : included);
        }
        // A type that is not listed is a file name's ending, as are java, go, json and most others.
        input.optionalText("type")
                .filter(type -> !type.isBlank())
                .ifPresent(type -> add(TYPES.getOrDefault(type, "*." + type), ofType));
    }

    boolean enters(List<String> folder) {
        return !anyMatches(excluded, folder);
    }

    boolean accepts(List<String> file) {
        return (included.isEmpty() || anyMatches(included, file))
                && (ofType.isEmpty() || anyMatches(ofType, file))
                && !anyMatches(excluded, file);
    }

    private static void add(String pattern, List<Glob> globs) {
        Glob.expandBraces(pattern).forEach(glob -> globs.add(Glob.floating(glob)));
    }

    private static boolean anyMatches(List<Glob> globs, List<String> names) {
        for (Glob glob : globs) {
            if (glob.matches(names, 0)) {
                return true;
            }
        }
        return false;
    }
}

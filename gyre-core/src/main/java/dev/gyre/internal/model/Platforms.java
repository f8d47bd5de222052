package dev.gyre.internal.model;

import dev.gyre.internal.model.anthropic.Platform;
import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.ServiceLoader;

/**
 * Finds the cloud platforms: on the class path, and in the folder of jars that the system property {@code gyre.optional}
 * names. The launcher keeps their fifty jars there, since the JVM opens every jar on its class path as it starts.
 */
final class Platforms {
    private static final ClassLoader LOADER = loader();

    private Platforms() {}

    static Iterable<Platform> available() {
        return ServiceLoader.load(Platform.class, LOADER);
    }

    private static ClassLoader loader() {
        String optional = System.getProperty("gyre.optional");
        File[] jars = optional == null ? null : new File(optional).listFiles((folder, name) -> name.endsWith(".jar"));
        ClassLoader own = Platforms.class.getClassLoader();
        return jars == null
                ? own
                : new URLClassLoader(Arrays.stream(jars).map(Platforms::urlOf).toArray(URL[]::new), own);
    }

    private static URL urlOf(File jar) {
        try {
            return jar.toURI().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}

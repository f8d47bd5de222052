package dev.gyre.internal.support;

import java.util.List;

/**
 * Gyre's HTTP client and schema validator log through SLF4J, which prints three lines on standard error if it finds no
 * provider. A library should print nothing, and must not choose a provider for its host. SLF4J's only switch for that
 * notice is a system property, so this is the one place where Gyre sets one.
 */
public final class Slf4jNotice {
    private static final String VERBOSITY = "slf4j.internal.verbosity";
    private static final List<String> PROVIDERS =
            List.of("META-INF/services/org.slf4j.spi.SLF4JServiceProvider", "org/slf4j/impl/StaticLoggerBinder.class");

    private Slf4jNotice() {}

    /** Does nothing if the host has a provider, whose troubles it will want to hear of, or has set the property. */
    public static void silence() {
        if (System.getProperty(VERBOSITY) == null
                && PROVIDERS.stream().allMatch(name -> Slf4jNotice.class.getResource("/" + name) == null)) {
            System.setProperty(VERBOSITY, "ERROR");
        }
    }
}

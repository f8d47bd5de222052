package dev.gyre.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A throwaway self-signed certificate for 127.0.0.1.
 *
 * @param pem the file that a client must trust, as through {@code GYRE_CA_CERTS}
 * @param key the PEM file of its unencrypted PKCS #8 key
 */
public record LoopbackCertificate(SSLContext serverContext, Path pem, Path key) {
    private static final String ALIAS = "loopback";
    private static final String PASSWORD = "throwaway";

    /**
     * Makes one with the JDK's {@code keytool}.
     *
     * @param hostNames for which it is valid too
     */
    public static LoopbackCertificate createIn(Path folder, String... hostNames)
            throws IOException, InterruptedException {
        Path file = folder.resolve("keys.p12");
        generate(file, hostNames);
        try {
            char[] password = PASSWORD.toCharArray();
            KeyStore store = KeyStore.getInstance(file.toFile(), password);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            byte[] certificate = store.getCertificate(ALIAS).getEncoded();
            byte[] key = store.getKey(ALIAS, password).getEncoded();
            return new LoopbackCertificate(
                    context,
                    writePem(folder.resolve("certificate.pem"), "CERTIFICATE", certificate),
                    writePem(folder.resolve("key.pem"), "PRIVATE KEY", key));
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot use the keys in " + file, e);
        }
    }

    private static void generate(Path file, String[] hostNames) throws IOException, InterruptedException {
        List<String> names = new ArrayList<>(List.of("ip:127.0.0.1"));
        for (String hostName : hostNames) {
            names.add("dns:" + hostName);
        }
        ProcessBuilder keytool = new ProcessBuilder(System.getProperty("java.home") + "/bin/keytool", "-genkeypair");
        keytool.command().addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD, "-alias", ALIAS));
        keytool.command().addAll(List.of("-keyalg", "EC", "-groupname", "secp256r1", "-dname", "CN=127.0.0.1"));
        keytool.command().addAll(List.of("-ext", "san=" + String.join(",", names), "-ext", "bc:c"));
        Process process = keytool.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("keytool failed: " + output);
        }
    }

    private static Path writePem(Path file, String label, byte[] content) throws IOException {
        String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return Files.write(file, List.of("-----BEGIN " + label + "-----", base64, "-----END " + label + "-----"));
    }
}

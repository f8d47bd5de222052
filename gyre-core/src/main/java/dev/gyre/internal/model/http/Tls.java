package dev.gyre.internal.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.ECGenParameterSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Makes TLS contexts. This is a class of its own so that plain HTTP never loads it. */
public final class Tls {
    private Tls() {}

    /** Returns the JVM's default context, or one that also trusts the network's extra authorities. */
    public static SSLContext contextFor(Network network) {
        Path extra = network.extraCertificates();
        try {
            return extra == null ? SSLContext.getDefault() : trustingAlso(extra);
        } catch (GeneralSecurityException | IOException e) {
            String what = extra == null ? "set up TLS" : "read the certificates in " + extra;
            throw new GyreException("Cannot " + what + ": " + Texts.describe(e), e);
        }
    }

    /** Makes throwaway keys, as the JDK's first P-256 key computes a table that takes most of a cold handshake. */
    static void warmUpKeys() {
        try {
            KeyPairGenerator p256 = KeyPairGenerator.getInstance("EC");
            p256.initialize(new ECGenParameterSpec("secp256r1"));
            p256.generateKeyPair();
            KeyPairGenerator.getInstance("X25519").generateKeyPair();
        } catch (GeneralSecurityException e) {
            // A JDK without these curves uses others.
        }
    }

    private static SSLContext trustingAlso(Path pem) throws GeneralSecurityException, IOException {
        List<Certificate> authorities = new ArrayList<>(CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(
                        Texts.ofFile(Files.readAllBytes(pem)).getBytes(UTF_8))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init((KeyStore) null);
        Collections.addAll(authorities, ((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers());
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (int i = 0; i < authorities.size(); i++) {
            store.setCertificateEntry("authority-" + i, authorities.get(i));
        }
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}

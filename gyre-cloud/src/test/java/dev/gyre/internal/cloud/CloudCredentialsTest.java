package dev.gyre.internal.cloud;

import static dev.gyre.internal.cloud.Host.greet;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.gyre.internal.support.Json;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** The vendors' libraries at work with dummy credentials. Token services are on loopback, and metadata look-ups are off. */
class CloudCredentialsTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final List<String> tokenRequests = new CopyOnWriteArrayList<>();

    @TempDir
    Path home;

    private Host host;

    @BeforeEach
    void start() {
        host = new Host(home);
        host.environment
                .keySet()
                .removeAll(
                        List.of("AWS_BEARER_TOKEN_BEDROCK", "CLOUDSDK_AUTH_ACCESS_TOKEN", "ANTHROPIC_FOUNDRY_API_KEY"));
        host.environment.putAll(Map.of("AWS_EC2_METADATA_DISABLED", "true", "NO_GCE_CHECK", "true"));
    }

    @AfterEach
    void stop() {
        host.close();
    }

    @Test
    void signsBedrockRequestsAsTheyArrive() throws Exception {
        host.environment.putAll(Map.of(
                "AWS_ACCESS_KEY_ID",
                "DUMMYID",
                "AWS_SECRET_ACCESS_KEY",
                "dummy",
                "AWS_SESSION_TOKEN",
                "session",
                "AWS_REGION",
                "eu-west-1"));

        greet(host.open("bedrock/eu.anthropic.claude-haiku-4-5-20251001-v1:0"));

        Map<String, String> headers = host.server.lastRequest().headers();
        Matcher parts = Pattern.compile(
                        "AWS4-HMAC-SHA256 Credential=DUMMYID/(\\d+/eu-west-1/bedrock/aws4_request), SignedHeaders=(.+), Signature=(.+)")
                .matcher(headers.get("authorization"));
        assertThat(parts.matches()).isTrue();
        String canonical = String.join(
                "\n",
                "POST",
                "/bedrock/model/eu.anthropic.claude-haiku-4-5-20251001-v1%253A0/invoke-with-response-stream",
                "",
                Stream.of(parts.group(2).split(";"))
                        .map(name -> name + ":" + headers.get(name) + "\n")
                        .collect(joining()),
                parts.group(2),
                sha256(Json.write(host.server.lastRequest().body())));
        byte[] signature = "AWS4dummy".getBytes(UTF_8);
        for (String step : parts.group(1).split("/", -1)) {
            signature = hmac(signature, step);
        }
        signature = hmac(
                signature,
                String.join("\n", "AWS4-HMAC-SHA256", headers.get("x-amz-date"), parts.group(1), sha256(canonical)));
        assertThat(parts.group(3)).isEqualTo(HexFormat.of().formatHex(signature));
        assertThat(headers).containsEntry("x-amz-security-token", "session").doesNotContainKey("x-api-key");
        assertThat(host.server.lastRequest().body().path("anthropic_version").asString())
                .isEqualTo("bedrock-2023-05-31");
    }

    @Test
    void readsTheAwsProfileFromTheConversationsHomeAndSignsForMantle() throws Exception {
        Files.writeString(
                Files.createDirectory(home.resolve(".aws")).resolve("credentials"),
                "[work]\r\naws_access_key_id = WORKID\r\naws_secret_access_key = dummy\r\n");
        host.environment.putAll(
                Map.of("AWS_PROFILE", "work", "ANTHROPIC_BEDROCK_MANTLE_BASE_URL", host.server.url() + "/anthropic"));

        greet(host.open("bedrock/anthropic.claude-haiku-5-5"));

        assertThat(host.server.lastRequest().headers().get("authorization"))
                .contains("Credential=WORKID/", "/bedrock-mantle/");
    }

    @Test
    void chargesATenthMoreForARegionalModel() {
        assertThat(host.open("bedrock/opus").info().name()).isEqualTo("bedrock/global.anthropic.claude-opus-5-6");
        assertThat(host.open("bedrock/opus").info().prices().input()).isEqualByComparingTo("4");
        assertThat(host.open("bedrock/us.anthropic.claude-opus-5-6")
                        .info()
                        .prices()
                        .input())
                .isEqualByComparingTo("4.4");
        assertThat(host.open("vertex/claude-haiku-4-5@20251001").info().window())
                .isEqualTo(200_000);
    }

    @Test
    void tradesAGoogleServiceAccountForAToken() throws Exception {
        HttpServer tokens = serveTokens(HttpServer.create(ANY_PORT, 0));
        String key = Base64.getMimeEncoder()
                .encodeToString(KeyPairGenerator.getInstance("RSA")
                        .generateKeyPair()
                        .getPrivate()
                        .getEncoded());
        ObjectNode account = Json.object()
                .put("type", "service_account")
                .put("client_id", "1")
                .put("client_email", "dummy@example.invalid")
                .put("private_key_id", "1")
                .put("private_key", "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n")
                .put("token_uri", "http://127.0.0.1:" + tokens.getAddress().getPort() + "/token");
        host.environment.put(
                "GOOGLE_APPLICATION_CREDENTIALS",
                Files.write(home.resolve("account.json"), Json.bytes(account)).toString());
        // The library would reach any other Google service through this proxy, which is the token server.
        host.environment.put(
                "HTTPS_PROXY", "http://127.0.0.1:" + tokens.getAddress().getPort());

        greetTwice("vertex/opus", tokens);

        assertThat(tokenRequests).singleElement().asString().contains("jwt-bearer");
    }

    @Test
    void tradesAnEntraSecretForAToken() throws Exception {
        HttpsServer tokens = HttpsServer.create(ANY_PORT, 0);
        tokens.setHttpsConfigurator(new HttpsConfigurator(selfSigned()));
        host.environment.putAll(Map.of(
                "AZURE_TENANT_ID",
                "tenant",
                "AZURE_CLIENT_ID",
                "client",
                "AZURE_CLIENT_SECRET",
                "dummy",
                "AZURE_AUTHORITY_HOST",
                "https://127.0.0.1:" + tokens.getAddress().getPort(),
                "GYRE_CA_CERTS",
                "ca.pem"));

        greetTwice("foundry/opus", serveTokens(tokens));

        assertThat(tokenRequests).singleElement().asString().contains("client_secret=dummy", "ai.azure.com");
    }

    @ParameterizedTest
    @CsvSource({"bedrock/opus, AWS_PROFILE", "vertex/opus, gcloud auth", "foundry/opus, ANTHROPIC_FOUNDRY_API_KEY"})
    void saysWhatToSetWhenThereAreNoCredentials(String name, String advice) {
        assertThatThrownBy(() -> greet(host.open(name)))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining(advice);
        assertThat(host.server.requestCount()).isZero();
    }

    @Test
    void refusesARegionThatWouldChangeTheHost() {
        host.environment.put("AWS_REGION", "example.invalid/");

        assertThatThrownBy(() -> host.open("bedrock/opus")).hasMessageContaining("AWS_REGION");
    }

    private HttpServer serveTokens(HttpServer server) {
        server.createContext("/", exchange -> {
            tokenRequests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.getResponseHeaders().set("content-type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write("{\"access_token\": \"issued\", \"token_type\": \"Bearer\", \"expires_in\": 3600}"
                            .getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        return server;
    }

    private void greetTwice(String name, HttpServer tokens) throws ModelException {
        try {
            Model model = host.open(name);
            greet(model);
            greet(model);
        } finally {
            tokens.stop(0);
        }
        assertThat(host.server.lastRequest().headers()).containsEntry("authorization", "Bearer issued");
    }

    private SSLContext selfSigned() throws Exception {
        char[] password = "password".toCharArray();
        new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/keytool",
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        "keys",
                        "-storepass",
                        "password")
                .directory(home.toFile())
                .start()
                .waitFor();
        KeyStore store = KeyStore.getInstance(home.resolve("keys").toFile(), password);
        Files.write(
                home.resolve("ca.pem"),
                List.of(
                        "-----BEGIN CERTIFICATE-----",
                        Base64.getMimeEncoder()
                                .encodeToString(store.getCertificate("mykey").getEncoded()),
                        "-----END CERTIFICATE-----"));
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }

    private static String sha256(String text) throws Exception {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    }

    private static byte[] hmac(byte[] key, String text) throws Exception {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(text.getBytes(UTF_8));
    }
}

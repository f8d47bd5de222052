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
import dev.gyre.testkit.LoopbackCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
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

    private static final String TOKEN =
            "{\"access_token\": \"issued\", \"token_type\": \"Bearer\", \"expires_in\": 3600}";

    private final List<String> tokenRequests = new CopyOnWriteArrayList<>();

    @TempDir
    Path home;

    private Host host;
    private HttpServer tokenServer;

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
        if (tokenServer != null) {
            tokenServer.stop(0);
        }
        host.close();
    }

    @Test
    void signsBedrockRequestsAsTheyArrive() throws Exception {
        set("AWS_ACCESS_KEY_ID", "DUMMYID");
        set("AWS_SECRET_ACCESS_KEY", "dummy");
        set("AWS_SESSION_TOKEN", "session");
        set("AWS_REGION", "eu-west-1");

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

    /** Each source that is added comes before those that are there already. */
    @Test
    void takesTheFirstSourceOfAwsCredentialsThatIsThere() throws Exception {
        Path aws = Files.createDirectory(home.resolve(".aws"));
        Files.writeString(
                aws.resolve("credentials"), "[default]\naws_access_key_id=USUAL\naws_secret_access_key=dummy");
        assertThat(bedrockAuthorization()).contains("Credential=USUAL/");

        Path issued = Files.writeString(
                aws.resolve("issued"),
                "{\"Version\": 1, \"AccessKeyId\": \"PROCESS\", \"SecretAccessKey\": \"dummy\"}");
        Files.writeString(aws.resolve("config"), "[profile work]\ncredential_process = cat '" + issued + "'");
        set("AWS_PROFILE", "work");
        assertThat(bedrockAuthorization()).contains("Credential=PROCESS/");

        set("AWS_ENDPOINT_URL_STS", serveRoles());
        set("AWS_WEB_IDENTITY_TOKEN_FILE", Files.writeString(home.resolve("token"), "dummy-proof"));
        set("AWS_ROLE_ARN", "arn:aws:iam::000000000000:role/dummy");
        assertThat(bedrockAuthorization()).contains("Credential=ASSUMED/");
        assertThat(tokenRequests).singleElement().asString().contains("WebIdentityToken=dummy-proof", "role%2Fdummy");

        set("AWS_ACCESS_KEY_ID", "KEY");
        set("AWS_SECRET_ACCESS_KEY", "dummy");
        assertThat(bedrockAuthorization()).contains("Credential=KEY/");

        set("AWS_BEARER_TOKEN_BEDROCK", "dummy");
        assertThat(bedrockAuthorization()).isEqualTo("Bearer dummy");
    }

    @ParameterizedTest
    @CsvSource({
        "AWS_PROFILE, absent, absent",
        "AWS_ACCESS_KEY_ID, KEY, AWS_SECRET_ACCESS_KEY is not set",
        "AWS_WEB_IDENTITY_TOKEN_FILE, token, AWS_ROLE_ARN is not set"
    })
    void anIncompleteAwsIdentityDoesNotGiveWayToAnother(String variable, String value, String complaint)
            throws IOException {
        Files.writeString(
                Files.createDirectory(home.resolve(".aws")).resolve("credentials"),
                "[default]\naws_access_key_id=USUAL\naws_secret_access_key=dummy");
        set(variable, value);

        assertThatThrownBy(this::bedrockAuthorization).hasMessageContaining(complaint);
        assertThat(host.server.requestCount()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"BEDROCK, /bedrock/model/global.anthropic.claude-opus-5-6/", "VERTEX, /vertex/", "FOUNDRY, /foundry/"})
    void claudeCodesVariablesSendClaudeToACloud(String cloud, String path) throws ModelException {
        host.environment.putAll(host.server.environment());
        set("CLAUDE_CODE_USE_" + cloud, "1");

        greet(host.open("default"));

        assertThat(host.server.lastRequest().path()).startsWith(path);
        assertThat(host.open("openai/gpt-6-luna").info().name()).isEqualTo("openai/gpt-6-luna");
    }

    @Test
    void anAliasMayStandForAnArn() {
        String arn = "arn:aws:bedrock:us-east-1:000000000000:application-inference-profile/dummy";
        set("ANTHROPIC_DEFAULT_OPUS_MODEL", arn);

        assertThat(host.open("bedrock/opus").info().name()).isEqualTo("bedrock/" + arn);
        assertThat(host.open("opus").info().name()).isEqualTo("bedrock/" + arn);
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
        String tokens = serveGoogleTokens();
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
                .put("token_uri", tokens + "/token");
        set("GOOGLE_APPLICATION_CREDENTIALS", Files.write(home.resolve("account.json"), Json.bytes(account)));

        greetTwice("vertex/opus");

        assertThat(tokenRequests).singleElement().asString().contains("jwt-bearer");
    }

    @Test
    void tradesGcloudsLoginForAToken() throws Exception {
        ObjectNode login = Json.object()
                .put("type", "authorized_user")
                .put("client_id", "1")
                .put("client_secret", "dummy")
                .put("refresh_token", "dummy-refresh")
                .put("token_uri", serveGoogleTokens() + "/token");
        Path gcloud = Files.createDirectories(home.resolve(".config/gcloud"));
        Files.write(gcloud.resolve("application_default_credentials.json"), Json.bytes(login));

        greetTwice("vertex/opus");

        assertThat(tokenRequests).singleElement().asString().contains("refresh_token=dummy-refresh");
    }

    @Test
    void tradesAnEntraSecretForAToken() throws Exception {
        serveEntraTokens();
        set("AZURE_CLIENT_SECRET", "dummy");

        greetTwice("foundry/opus");

        assertThat(tokenRequests).singleElement().asString().contains("client_secret=dummy", "ai.azure.com");
    }

    @Test
    void prefersAFederatedTokenToAnEntraSecret() throws Exception {
        serveEntraTokens();
        set("AZURE_CLIENT_SECRET", "dummy");
        set("AZURE_FEDERATED_TOKEN_FILE", Files.writeString(home.resolve("token"), "dummy-proof\n"));

        greetTwice("foundry/opus");

        assertThat(tokenRequests)
                .singleElement()
                .asString()
                .contains("client_assertion=dummy-proof")
                .doesNotContain("client_secret");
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

    private void set(String variable, Object value) {
        host.environment.put(variable, value.toString());
    }

    private String bedrockAuthorization() throws ModelException {
        greet(host.open("bedrock/opus"));
        return host.server.lastRequest().headers().get("authorization");
    }

    private void greetTwice(String name) throws ModelException {
        Model model = host.open(name);
        greet(model);
        greet(model);
        assertThat(host.server.lastRequest().headers()).containsEntry("authorization", "Bearer issued");
    }

    private String serveRoles() throws IOException {
        return "http://"
                + serve(HttpServer.create(ANY_PORT, 0), "text/xml", """
                <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
                  <AccessKeyId>ASSUMED</AccessKeyId><SecretAccessKey>dummy</SecretAccessKey>
                  <SessionToken>dummy</SessionToken><Expiration>%s</Expiration>
                </Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>
                """.formatted(
                                Instant.now().plus(Duration.ofHours(1))));
    }

    /** The server is the proxy too, so that the library can reach no other Google service. */
    private String serveGoogleTokens() throws IOException {
        String address = "http://" + serve(HttpServer.create(ANY_PORT, 0), "application/json", TOKEN);
        set("HTTPS_PROXY", address);
        return address;
    }

    private void serveEntraTokens() throws IOException, InterruptedException {
        LoopbackCertificate certificate = LoopbackCertificate.createIn(home);
        HttpsServer server = HttpsServer.create(ANY_PORT, 0);
        server.setHttpsConfigurator(new HttpsConfigurator(certificate.serverContext()));
        set("AZURE_AUTHORITY_HOST", "https://" + serve(server, "application/json", TOKEN));
        set("AZURE_TENANT_ID", "tenant");
        set("AZURE_CLIENT_ID", "client");
        set("GYRE_CA_CERTS", certificate.pem());
    }

    /** Gives one answer to every request until the test ends, and returns the host and port. */
    private String serve(HttpServer server, String contentType, String answer) {
        server.createContext("/", exchange -> {
            try (exchange) {
                tokenRequests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
                exchange.getResponseHeaders().set("content-type", contentType);
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(answer.getBytes(UTF_8));
            }
        });
        server.start();
        tokenServer = server;
        return "127.0.0.1:" + server.getAddress().getPort();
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

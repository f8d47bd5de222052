package dev.gyre.internal.cloud;

import dev.gyre.error.GyreException;
import dev.gyre.internal.model.http.Request;
import dev.gyre.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.profiles.ProfileFile;

/** Signs requests with the AWS identity that a workspace names. The SDK's default chain would read the JVM's instead. */
record AwsSigner(AwsCredentialsProvider credentials, String service, String region, Clock clock)
        implements CloudEndpoint.Authorizer {

    static CloudEndpoint.Authorizer of(Workspace workspace, String service, String region) {
        return new AwsSigner(credentials(workspace), service, region, workspace.clock());
    }

    @Override
    public Request authorize(Request request) {
        SdkHttpRequest.Builder unsigned =
                SdkHttpRequest.builder().method(SdkHttpMethod.POST).uri(request.uri());
        request.headers().forEach(unsigned::putHeader);
        SdkHttpRequest signed = AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(credentials.resolveCredentials())
                        .request(unsigned.build())
                        .payload(request::bodyAsStream)
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region)
                        .putProperty(AwsV4HttpSigner.SIGNING_CLOCK, clock))
                .request();
        Map<String, String> headers = new HashMap<>();
        signed.forEachHeader((name, values) -> headers.put(name, String.join(",", values)));
        return request.with(headers);
    }

    private static AwsCredentialsProvider credentials(Workspace workspace) {
        Optional<String> keyId = workspace.variable("AWS_ACCESS_KEY_ID");
        if (keyId.isPresent()) {
            String secret = workspace
                    .variable("AWS_SECRET_ACCESS_KEY")
                    .orElseThrow(() -> new GyreException("AWS_SECRET_ACCESS_KEY is not set."));
            Optional<String> token = workspace.variable("AWS_SESSION_TOKEN");
            return StaticCredentialsProvider.create(
                    token.isPresent()
                            ? AwsSessionCredentials.create(keyId.get(), secret, token.get())
                            : AwsBasicCredentials.create(keyId.get(), secret));
        }
        Optional<String> tokenFile = workspace.variable("AWS_WEB_IDENTITY_TOKEN_FILE");
        if (tokenFile.isPresent()) {
            return WebIdentityTokenFileCredentialsProvider.builder()
                    .webIdentityTokenFile(workspace.resolve(tokenFile.get()))
                    .roleArn(workspace
                            .variable("AWS_ROLE_ARN")
                            .orElseThrow(() -> new GyreException("AWS_ROLE_ARN is not set.")))
                    .roleSessionName(workspace.variable("AWS_ROLE_SESSION_NAME").orElse("gyre"))
                    .build();
        }
        ProfileFile profiles = profiles(workspace);
        Optional<String> chosen = workspace.variable("AWS_PROFILE");
        AwsCredentialsProvider profile = ProfileCredentialsProvider.builder()
                .profileFile(profiles)
                .profileName(chosen.orElse("default"))
                .build();
        if (chosen.isPresent()) {
            return profile; // a profile that fails must not give way to the machine's identity
        }
        AwsCredentialsProviderChain.Builder chain =
                AwsCredentialsProviderChain.builder().addCredentialsProvider(profile);
        if (workspace
                .variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI")
                .or(() -> workspace.variable("AWS_CONTAINER_CREDENTIALS_FULL_URI"))
                .isPresent()) {
            chain.addCredentialsProvider(ContainerCredentialsProvider.create());
        } else if (!CloudEndpoint.isTrue(workspace, "AWS_EC2_METADATA_DISABLED")) {
            chain.addCredentialsProvider(InstanceProfileCredentialsProvider.builder()
                    .profileFile(profiles)
                    .build());
        }
        return chain.build();
    }

    private static ProfileFile profiles(Workspace workspace) {
        ProfileFile.Aggregator files = ProfileFile.aggregator();
        add(
                files,
                workspace.resolve(
                        workspace.variable("AWS_SHARED_CREDENTIALS_FILE").orElse("~/.aws/credentials")),
                ProfileFile.Type.CREDENTIALS);
        add(
                files,
                workspace.resolve(workspace.variable("AWS_CONFIG_FILE").orElse("~/.aws/config")),
                ProfileFile.Type.CONFIGURATION);
        return files.build();
    }

    private static void add(ProfileFile.Aggregator files, Path file, ProfileFile.Type type) {
        if (Files.isRegularFile(file)) {
            files.addFile(ProfileFile.builder().content(file).type(type).build());
        }
    }
}

package dev.gyre.internal.cloud;

import dev.gyre.error.GyreException;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.workspace.Workspace;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsWebIdentityTokenFileCredentialsProvider;

/** Finds the AWS identity that a workspace names. The SDK's default chain would read the JVM's variables instead. */
final class AwsIdentity {
    private AwsIdentity() {}

    static AwsCredentialsProvider find(Workspace workspace, String region) {
        return workspace
                .variable("AWS_ACCESS_KEY_ID")
                .map(keyId -> ofKey(keyId, workspace))
                .or(() -> workspace
                        .variable("AWS_WEB_IDENTITY_TOKEN_FILE")
                        .map(file -> ofWebIdentity(workspace.resolve(file), workspace, region)))
                .orElseGet(() -> ofProfileOrMachine(workspace));
    }

    private static AwsCredentialsProvider ofKey(String keyId, Workspace workspace) {
        String secret = required(workspace, "AWS_SECRET_ACCESS_KEY");
        Optional<String> token = workspace.variable("AWS_SESSION_TOKEN");
        return StaticCredentialsProvider.create(
                token.isPresent()
                        ? AwsSessionCredentials.create(keyId, secret, token.get())
                        : AwsBasicCredentials.create(keyId, secret));
    }

    /** The client is given its region, which it would otherwise ask of the JVM and then of the instance. */
    private static AwsCredentialsProvider ofWebIdentity(Path tokenFile, Workspace workspace, String region) {
        String role = required(workspace, "AWS_ROLE_ARN");
        StsClientBuilder sts = StsClient.builder()
                .region(Region.of(region))
                .credentialsProvider(AnonymousCredentialsProvider.create());
        Provider.addressIn(workspace, "AWS_ENDPOINT_URL_STS").map(URI::create).ifPresent(sts::endpointOverride);
        return StsWebIdentityTokenFileCredentialsProvider.builder()
                .stsClient(sts.build())
                .webIdentityTokenFile(tokenFile)
                .roleArn(role)
                .roleSessionName(workspace.variable("AWS_ROLE_SESSION_NAME").orElse("gyre"))
                .build();
    }

    private static AwsCredentialsProvider ofProfileOrMachine(Workspace workspace) {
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
        if (workspace.variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI").isPresent()
                || workspace.variable("AWS_CONTAINER_CREDENTIALS_FULL_URI").isPresent()) {
            chain.addCredentialsProvider(ContainerCredentialsProvider.create());
        } else if (!Provider.isOn(workspace, "AWS_EC2_METADATA_DISABLED")) {
            chain.addCredentialsProvider(InstanceProfileCredentialsProvider.builder()
                    .profileFile(profiles)
                    .build());
        }
        return chain.build();
    }

    private static ProfileFile profiles(Workspace workspace) {
        String credentials = workspace.variable("AWS_SHARED_CREDENTIALS_FILE").orElse("~/.aws/credentials");
        String config = workspace.variable("AWS_CONFIG_FILE").orElse("~/.aws/config");
        ProfileFile.Aggregator files = ProfileFile.aggregator();
        add(files, workspace.resolve(credentials), ProfileFile.Type.CREDENTIALS);
        add(files, workspace.resolve(config), ProfileFile.Type.CONFIGURATION);
        return files.build();
    }

    private static void add(ProfileFile.Aggregator files, Path file, ProfileFile.Type type) {
        if (Files.isRegularFile(file)) {
            files.addFile(ProfileFile.builder().content(file).type(type).build());
        }
    }

    private static String required(Workspace workspace, String variable) {
        return workspace.variable(variable).orElseThrow(() -> new GyreException(variable + " is not set."));
    }
}

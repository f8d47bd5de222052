package dev.gyre.internal.cloud;

import dev.gyre.internal.model.http.Request;
import dev.gyre.workspace.Workspace;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Signs requests with AWS Signature Version 4. */
record AwsSigner(AwsCredentialsProvider credentials, String service, String region, Clock clock)
        implements CloudEndpoint.Authorizer {

    static CloudEndpoint.Authorizer of(Workspace workspace, String service, String region) {
        return new AwsSigner(AwsIdentity.find(workspace, region), service, region, workspace.clock());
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
}

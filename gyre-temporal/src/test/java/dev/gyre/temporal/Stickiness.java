package dev.gyre.temporal;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall;
import io.grpc.MethodDescriptor;
import io.temporal.api.workflowservice.v1.RespondWorkflowTaskCompletedRequest;

/**
 * A real Temporal takes a workflow away from a worker that has stopped, and the test server does not. So unless this is
 * on, workers do not ask to keep their workflows, and replay the history for each step.
 */
final class Stickiness implements ClientInterceptor {
    volatile boolean on;

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        return new ForwardingClientCall.SimpleForwardingClientCall<>(next.newCall(method, options)) {
            @Override
            @SuppressWarnings("unchecked") // the copy has the class of the message
            public void sendMessage(Q message) {
                super.sendMessage(
                        !on && message instanceof RespondWorkflowTaskCompletedRequest done
                                ? (Q) done.toBuilder().clearStickyAttributes().build()
                                : message);
            }
        };
    }
}

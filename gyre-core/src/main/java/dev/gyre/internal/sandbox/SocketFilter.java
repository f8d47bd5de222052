package dev.gyre.internal.sandbox;

import dev.gyre.error.GyreException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A seccomp program that refuses Unix sockets. Neither a read-only mount nor a network namespace stops a connection to
 * one, and a socket such as Docker's leads straight out of the sandbox. Connected pairs, which lead nowhere, still work.
 */
final class SocketFilter {
    private static final int LOAD = 0x20;
    private static final int AND = 0x54;
    private static final int IF_EQUAL = 0x15;
    private static final int IF_AT_LEAST = 0x35;
    private static final int RETURN = 0x06;
    private static final int ALLOW = 0x7FFF0000;
    private static final int REFUSE = 0x00050001; // EPERM

    // Offsets in struct seccomp_data.
    private static final int CALL = 0;
    private static final int ARCHITECTURE = 4;
    private static final int FIRST_ARGUMENT = 16;
    private static final int SECOND_ARGUMENT = 24;

    private static final int AF_UNIX = 1;
    private static final int SOCK_STREAM = 1;
    private static final int SOCK_SEQPACKET = 5;
    private static final int SOCK_TYPE_MASK = 0xF;
    private static final int IO_URING_SETUP = 425; // a ring can open sockets without the system call
    private static final int X32_CALLS = 0x40000000;

    private SocketFilter() {}

    static byte[] program() {
        String architecture = System.getProperty("os.arch");
        return switch (architecture) {
            case "amd64", "x86_64" -> program(0xC000003E, 41, 53);
            case "aarch64" -> program(0xC00000B7, 198, 199);
            default ->
                throw new GyreException("The sandbox cannot block Unix sockets on " + architecture
                        + ". Set sandbox.network.allowAllUnixSockets to go on without that.");
        };
    }

    private static byte[] program(int architecture, int socket, int socketPair) {
        // Operation, instructions to skip if true, and if false, operand.
        int[][] instructions = {
            {LOAD, 0, 0, ARCHITECTURE},
            {IF_EQUAL, 0, 11, architecture},
            {LOAD, 0, 0, CALL},
            {IF_AT_LEAST, 9, 0, X32_CALLS},
            {IF_EQUAL, 8, 0, IO_URING_SETUP},
            {IF_EQUAL, 0, 2, socket},
            {LOAD, 0, 0, FIRST_ARGUMENT},
            {IF_EQUAL, 5, 6, AF_UNIX},
            {IF_EQUAL, 0, 5, socketPair},
            {LOAD, 0, 0, SECOND_ARGUMENT},
            {AND, 0, 0, SOCK_TYPE_MASK},
            {IF_EQUAL, 2, 0, SOCK_STREAM},
            {IF_EQUAL, 1, 0, SOCK_SEQPACKET},
            {RETURN, 0, 0, REFUSE},
            {RETURN, 0, 0, ALLOW},
        };
        ByteBuffer program =
                ByteBuffer.allocate(instructions.length * Long.BYTES).order(ByteOrder.nativeOrder());
        for (int[] each : instructions) {
            program.putShort((short) each[0])
                    .put((byte) each[1])
                    .put((byte) each[2])
                    .putInt(each[3]);
        }
        return program.array();
    }
}

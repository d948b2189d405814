/** Carries deadlines and cancellation between gRPC calls and tasks. Needs {@code io.grpc:grpc-api}. */
@NullMarked
package io.shenyu.executor.grpc;

import org.jspecify.annotations.NullMarked;

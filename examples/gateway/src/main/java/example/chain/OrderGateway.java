package example.chain;

import static io.grpc.stub.ClientCalls.blockingUnaryCall;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.grpc.DeadlineInterceptors;
import io.shenyu.executor.reactor.BlockingTaskMono;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Two routes that each make one blocking gRPC call: with the executor, and as one would without it. */
@EnableAutoConfiguration
@RestController
class OrderGateway {
    static final String DEADLINE_HEADER = "x-envoy-expected-rq-timeout-ms";

    private final Domain orders;
    private final Channel guarded;
    private final Channel plain;

    OrderGateway(
            BlockingTaskExecutor executor,
            @Value("${orders.guarded-port}") int guardedPort,
            @Value("${orders.plain-port}") int plainPort) {
        this.orders = executor.domain("orders");
        this.guarded = ClientInterceptors.intercept(channelTo(guardedPort), DeadlineInterceptors.client());
        this.plain = channelTo(plainPort);
    }

    @PostMapping("/with")
    Mono<String> withExecutor() {
        return BlockingTaskMono.fromCallable(
                orders, () -> blockingUnaryCall(guarded, OrderService.ORDER, CallOptions.DEFAULT, "tea"));
    }

    /** gRPC gets the deadline here too, and Reactor's interrupt cancels the call. Neither reaches the query. */
    @PostMapping("/without")
    Mono<String> without(@RequestHeader(name = DEADLINE_HEADER, defaultValue = "3000") long millis) {
        CallOptions deadline = CallOptions.DEFAULT.withDeadlineAfter(millis, MILLISECONDS);
        return Mono.fromCallable(() -> blockingUnaryCall(plain, OrderService.ORDER, deadline, "tea"))
                .subscribeOn(Schedulers.boundedElastic());
    }

    @ExceptionHandler
    ResponseEntity<Void> failed(StatusRuntimeException failure) {
        boolean late = failure.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED;
        return ResponseEntity.status(late ? HttpStatus.GATEWAY_TIMEOUT : HttpStatus.BAD_GATEWAY)
                .build();
    }

    private static Channel channelTo(int port) {
        return ManagedChannelBuilder.forAddress("127.0.0.1", port)
                .proxyDetector(address -> null)
                .usePlaintext()
                .build();
    }
}

package com.example.boot.webflux;

import com.example.boot.Check;
import com.example.boot.web.WebCheck;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.reactor.BlockingTaskMono;
import java.util.concurrent.ExecutionException;
import org.springframework.http.ResponseEntity;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Routes whose errors WebFlux takes to a catch-all handler before there is any result. */
@RestController
class Direct implements Check {
    private final BlockingTaskExecutor executor;
    final WebCheck client;

    Direct(BlockingTaskExecutor executor, WebCheck client) {
        this.executor = executor;
        this.client = client;
    }

    @GetMapping("/direct")
    Mono<Void> direct(ServerWebExchange exchange) {
        return BlockingTaskMono.fromCallable(executor.domain("quick"), WebCheck::forever)
                .then();
    }

    @GetMapping("/thrown")
    String thrown() throws Exception {
        return executor.submit("quick", WebCheck::forever)
                .completion()
                .toCompletableFuture()
                .get();
    }

    @GetMapping("/unwrapped")
    String unwrapped() throws Throwable {
        try {
            return thrown();
        } catch (ExecutionException wrapper) {
            throw wrapper.getCause();
        }
    }

    @ExceptionHandler
    ResponseEntity<String> any(Exception failure) {
        int status =
                failure instanceof ErrorResponse error ? error.getStatusCode().value() : 500;
        return ResponseEntity.status(status)
                .body("catch-all saw " + failure.getClass().getSimpleName());
    }

    @Override
    public void run() throws Exception {
        Check.expectIn(client.get("/direct", 500), "catch-all saw TaskTimeoutException");
        Check.expectIn(client.get("/unwrapped", 500), "catch-all saw TaskTimeoutException");
        Check.expectIn(client.get("/thrown", 500), "catch-all saw ExecutionException");
    }
}

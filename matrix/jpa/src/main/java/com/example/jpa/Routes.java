package com.example.jpa;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskTimeoutException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

@RestController
class Routes {
    private final Domain db;
    private final Shop shop;
    private final RestClient warehouse;

    Routes(
            BlockingTaskExecutor executor,
            Shop shop,
            RestClient.Builder builder,
            @Value("${warehouse.url}") String url) {
        this.db = executor.domain("db");
        this.shop = shop;
        this.warehouse = builder.baseUrl(url).build();
    }

    @PostMapping("/stock")
    TaskHandle<String> takeOne() {
        return db.submit(() -> {
            shop.takeOne();
            return "taken";
        });
    }

    @PostMapping("/purchases/{id}")
    TaskHandle<String> buy(@PathVariable long id, @RequestParam int queryMillis) {
        return db.submit(() -> {
            shop.buy(id, queryMillis);
            return "bought";
        });
    }

    @PostMapping("/deliveries/{id}")
    TaskHandle<String> buyAndNotify(@PathVariable long id, @RequestParam int queryMillis) {
        return db.submit(() -> {
            shop.buy(id, queryMillis);
            warehouse.post().uri("/{id}", id).retrieve().toBodilessEntity();
            return "bought";
        });
    }

    @ExceptionHandler
    @ResponseStatus(HttpStatus.GATEWAY_TIMEOUT)
    String timedOut(TaskTimeoutException timeout) {
        return "started=" + timeout.started() + " committed=" + timeout.committed();
    }
}

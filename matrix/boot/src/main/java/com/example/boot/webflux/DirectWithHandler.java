package com.example.boot.webflux;

import com.example.boot.Check;
import com.example.boot.web.WebCheck;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.TaskTimeoutException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The same routes, with the handler that the manual puts beside a catch-all. */
@RestController
@RequestMapping("/handled")
class DirectWithHandler extends Direct {

    DirectWithHandler(BlockingTaskExecutor executor, WebCheck client) {
        super(executor, client);
    }

    @ExceptionHandler(TaskTimeoutException.class)
    ProblemDetail timedOut() {
        return ProblemDetail.forStatus(HttpStatus.GATEWAY_TIMEOUT);
    }

    @Override
    public void run() throws Exception {
        Check.expectIn(client.get("/handled/direct", 504), "\"status\":504");
        Check.expectIn(client.get("/handled/unwrapped", 504), "\"status\":504");
    }
}

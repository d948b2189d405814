package io.shenyu.executor.starter;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.reactor.BlockingTaskMono;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.apache.shenyu.common.constant.Constants;
import org.apache.shenyu.plugin.api.ShenyuPluginChain;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Submits a plugin's requests to its domain. */
final class Admission {
    private final Domain domain;
    private final ChainThreads chainThreads;
    private final DeadlineAlarm alarm = new DeadlineAlarm(System::nanoTime);
    private volatile boolean stopping;

    Admission(Domain domain, ChainThreads chainThreads) {
        this.domain = domain;
        this.chainThreads = chainThreads;
    }

    /** A call that its route allows more time than the domain does succeeds on stock ShenYu, and so must here. */
    Duration timeoutOfAtLeast(long millis) {
        Duration domains = domain.taskTimeout();
        return millis > domains.toMillis() ? Duration.ofMillis(millis) : domains;
    }

    Handover handover(ServerWebExchange exchange, ShenyuPluginChain chain) {
        return new Handover(exchange, chain, chainThreads.of(exchange));
    }

    Mono<Void> run(Handover handover, Callable<Mono<Void>> task, TaskOptions<Object> options) {
        return handover.after(
                BlockingTaskMono.defer(domain, task, options.withRetainedBytes(bodyBytes(handover.exchange())))
                        .onErrorMap(failure -> answerTo(failure, options)));
    }

    private Throwable answerTo(Throwable failure, TaskOptions<Object> options) {
        if (failure instanceof TaskTimeoutException) {
            alarm.missedBy(options.name().orElseThrow());
        }
        return Refusal.ifOurs(failure, stopping);
    }

    void onShutdown() {
        stopping = true;
    }

    /** ShenYu has read the body by now only for its RPC plugins. */
    private static long bodyBytes(ServerWebExchange exchange) {
        return exchange.getAttributes().get(Constants.PARAM_TRANSFORM) instanceof String body
                ? (long) body.length() * Character.BYTES
                : 0;
    }

    @Override
    public String toString() {
        return "domain " + domain.name();
    }
}

package io.shenyu.executor.spring.http;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.internal.InboundDeadline;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Has each {@code WebClient.Builder} bean send the {@link DeadlineHeader}, for a task or for a WebFlux request. */
record WebClientDeadlines(BeanFactory beans) implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof WebClient.Builder builder) {
            DeadlineHeader header = DeadlineHeader.of(beans);
            if (!header.settings().sendDeadlineTo().isEmpty()) {
                builder.filter((request, next) -> exchange(request, next, header));
            }
        }
        return bean;
    }

    private static Mono<ClientResponse> exchange(ClientRequest request, ExchangeFunction next, DeadlineHeader header) {
        if (!header.isSentTo(request.url())) {
            return next.exchange(request);
        }
        return Mono.deferContextual(context -> {
            long ofTask =
                    TaskContext.find().map(task -> task.remaining().toMillis()).orElse(Long.MAX_VALUE);
            long ofRequest = NANOSECONDS.toMillis(InboundDeadline.nanosIn(context.getOrEmpty(InboundDeadline.class)));
            return next.exchange(ClientRequest.from(request)
                    .headers(headers -> header.set(headers, Math.min(ofTask, ofRequest)))
                    .build());
        });
    }
}

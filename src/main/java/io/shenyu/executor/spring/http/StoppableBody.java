package io.shenyu.executor.spring.http;

import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow.Subscription;
import java.util.concurrent.atomic.AtomicBoolean;

/** Drops a body that the JDK's client is still receiving when the cancellation comes, and fails its reader. */
final class StoppableBody<T> implements BodySubscriber<T> {
    private final BodySubscriber<T> reader;
    private final CompletionStage<?> cancelled;
    private final AtomicBoolean receiving = new AtomicBoolean(true);

    StoppableBody(BodySubscriber<T> reader, CompletionStage<?> cancelled) {
        this.reader = reader;
        this.cancelled = cancelled;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        reader.onSubscribe(subscription);
        cancelled.thenRun(() -> {
            if (receiving.getAndSet(false)) {
                subscription.cancel();
                reader.onError(new ExchangeCancelledException(null));
            }
        });
    }

    @Override
    public void onNext(List<ByteBuffer> part) {
        if (receiving.get()) {
            reader.onNext(part);
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (receiving.getAndSet(false)) {
            reader.onError(failure);
        }
    }

    @Override
    public void onComplete() {
        if (receiving.getAndSet(false)) {
            reader.onComplete();
        }
    }

    @Override
    public CompletionStage<T> getBody() {
        return reader.getBody();
    }
}

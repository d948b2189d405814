package io.shenyu.executor.spring.http;

import io.netty.channel.Channel;
import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import reactor.netty.Connection;
import reactor.netty.channel.ChannelOperations;
import reactor.netty.http.client.HttpClient;

/** Closes the channel of an exchange of Reactor Netty. An interrupt leaves it open once the headers have come. */
final class GuardedReactorClient {
    private GuardedReactorClient() {}

    static Object of(Object client, TaskContext task) {
        return ((HttpClient) client).doOnRequest((request, exchange) -> {
            Registration hook = task.onCancel(() -> abort(exchange));
            exchange.onTerminate().subscribe(null, failure -> remove(hook, task), () -> remove(hook, task));
        });
    }

    /** Closing a hook that is under way waits for it, which an event loop must not. */
    private static void remove(Registration hook, TaskContext task) {
        if (!task.isCancelled()) {
            hook.close();
        }
    }

    /** Only the channel's own loop can tell that the pool has not given it to another exchange. */
    @SuppressWarnings({"FutureReturnValueIgnored", "ReferenceEquality"})
    private static void abort(Connection exchange) {
        Channel channel = exchange.channel();
        if (!channel.eventLoop().inEventLoop()) {
            channel.eventLoop().execute(() -> abort(exchange));
        } else if (ChannelOperations.get(channel) == exchange) {
            channel.close();
        }
    }
}

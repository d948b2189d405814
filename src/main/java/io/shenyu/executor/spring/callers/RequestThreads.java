package io.shenyu.executor.spring.callers;

import io.shenyu.executor.Domain;
import io.shenyu.executor.Registration;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.VirtualThreads;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.web.context.request.RequestContextHolder;

/** Counts the servlet container's platform threads that are in one of our calls. */
final class RequestThreads {
    /** The domain of the requests themselves, which is meant to have all threads. */
    private static final String REQUESTS = "requests";

    private final Server server;
    private final int size;
    private final boolean virtual;
    private final AtomicInteger inCalls = new AtomicInteger();
    private final Registration leave = inCalls::decrementAndGet;

    RequestThreads(Environment environment) {
        var binder = Binder.get(environment);
        server = Stream.of(Server.values())
                .filter(each -> ClassUtils.isPresent(each.className, null))
                .findFirst()
                .orElse(Server.TOMCAT);
        size = binder.bind(server.property, Integer.class).orElseGet(() -> server.defaultSize);
        virtual = binder.bind("spring.threads.virtual.enabled", Boolean.class).orElseGet(() -> false)
                && VirtualThreads.unavailableReason().isEmpty()
                && server != Server.UNDERTOW;
    }

    /** Counts a thread once, at its outermost call. The task of the request itself is no such call. */
    @Nullable
    Registration enter(String domain, @Nullable String enclosing) {
        if (domain.equals(REQUESTS) || (enclosing != null && !enclosing.equals(REQUESTS)) || !isCurrentOne()) {
            return null;
        }
        inCalls.incrementAndGet();
        return leave;
    }

    /** Returns whether the current thread is one of these, and calls hold three quarters of them. */
    boolean areScarce() {
        return 4L * inCalls.get() >= 3L * size && isCurrentOne();
    }

    /** Rejecting instead of queueing cannot help once the running calls have every thread. */
    void warnIfSlotsCanTakeAll(List<Domain> domains) {
        long slots = domains.stream()
                .filter(domain -> !domain.name().equals(REQUESTS))
                .mapToLong(Domain::maxConcurrency)
                .sum();
        if (!virtual && slots >= size) {
            Log.warn("The domains have " + slots + " slots together, and the web server only " + size
                    + " threads. If their"
                    + " backends stall, calls can hold every thread, and no other request is answered. Lower the domains'"
                    + " max-concurrency, raise " + server.property + ", or set spring.threads.virtual.enabled.");
        }
    }

    private static boolean isCurrentOne() {
        return RequestContextHolder.getRequestAttributes() != null && !VirtualThreads.isVirtual(Thread.currentThread());
    }

    /** In the order in which Boot chooses. Their classes in Boot differ between 3 and 4, but these properties do not. */
    private enum Server {
        TOMCAT("org.apache.catalina.startup.Tomcat", "server.tomcat.threads.max", 200),
        JETTY("org.eclipse.jetty.server.Server", "server.jetty.threads.max", 200),
        UNDERTOW(
                "io.undertow.Undertow",
                "server.undertow.threads.worker",
                8 * Math.max(2, Runtime.getRuntime().availableProcessors()));

        final String className;
        final String property;
        final int defaultSize;

        Server(String className, String property, int defaultSize) {
            this.className = className;
            this.property = property;
            this.defaultSize = defaultSize;
        }
    }
}

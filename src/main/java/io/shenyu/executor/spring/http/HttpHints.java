package io.shenyu.executor.spring.http;

import org.jspecify.annotations.Nullable;
import org.springframework.aop.SpringProxy;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.core.DecoratingProxy;

/** Tells Spring AOT of this package's proxies and reflection. */
final class HttpHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.proxies()
                .registerJdkProxy(proxy -> proxy.proxiedInterfaces(HttpConfiguration.customizerInterfaces(loader))
                        .proxiedInterfaces(SpringProxy.class, DecoratingProxy.class));
        hints.proxies().registerJdkProxy(TypeReference.of("org.apache.hc.client5.http.classic.HttpClient"));
        hints.proxies().registerJdkProxy(TypeReference.of("org.apache.hc.core5.http.ClassicHttpResponse"));
        for (String request : RequestGuard.BY_REQUEST_CLASS.keySet()) {
            hints.reflection().registerTypeIfPresent(loader, request, MemberCategory.DECLARED_FIELDS);
        }
    }
}

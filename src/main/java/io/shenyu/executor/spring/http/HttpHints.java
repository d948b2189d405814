package io.shenyu.executor.spring.http;

import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.SpringProxy;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.core.DecoratingProxy;
import org.springframework.web.client.RestClient;

/** Tells Spring AOT of this package's proxies and reflection. */
final class HttpHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.proxies()
                .registerJdkProxy(proxy -> proxy.proxiedInterfaces(HttpConfiguration.customizerInterfaces(loader))
                        .proxiedInterfaces(SpringProxy.class, DecoratingProxy.class));
        hints.proxies().registerJdkProxy(TypeReference.of("org.apache.hc.client5.http.classic.HttpClient"));
        hints.proxies().registerJdkProxy(TypeReference.of("org.apache.hc.core5.http.ClassicHttpResponse"));
        hints.proxies().registerJdkProxy(RestClient.class, SpringProxy.class, DecoratingProxy.class);
        hints.proxies().registerJdkProxy(RestClient.Builder.class, SpringProxy.class, DecoratingProxy.class);
        Stream.of(
                        RequestGuard.BY_REQUEST_CLASS.keySet(),
                        BuilderGuarding.TEMPLATE_BUILDERS,
                        Set.of(
                                RequestGuard.INTERCEPTING,
                                RequestGuard.BUFFERING,
                                BuilderGuarding.CLIENT_BUILDER,
                                RestClient.class.getName(),
                                RestClient.Builder.class.getName()))
                .flatMap(Set::stream)
                .forEach(type -> hints.reflection()
                        .registerTypeIfPresent(
                                loader,
                                type,
                                MemberCategory.DECLARED_FIELDS,
                                MemberCategory.INVOKE_DECLARED_CONSTRUCTORS,
                                MemberCategory.INVOKE_PUBLIC_METHODS));
    }
}

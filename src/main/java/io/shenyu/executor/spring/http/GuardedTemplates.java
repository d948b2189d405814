package io.shenyu.executor.spring.http;

import java.io.IOException;
import java.net.URI;
import org.apache.commons.logging.Log;
import org.springframework.cglib.core.SpringNamingPolicy;
import org.springframework.cglib.proxy.Callback;
import org.springframework.cglib.proxy.CallbackFilter;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.MethodInterceptor;
import org.springframework.cglib.proxy.NoOp;
import org.springframework.http.HttpLogging;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.web.client.RestTemplate;

/**
 * Makes templates whose {@code createRequest} goes through the {@link RequestGuard}. A wrapped factory would be lost when the
 * application sets its own, and fail the cast when it reads that back. The subclass is generated because a template logs
 * under the name of its class, which must stay below {@code RestTemplate}'s.
 */
final class GuardedTemplates {
    private static final Log LOG = HttpLogging.forLogName(RestTemplate.class);
    private static final CallbackFilter CREATE_REQUEST =
            method -> method.getName().equals("createRequest") ? 1 : 0;

    private GuardedTemplates() {}

    static RestTemplate create(DeadlineHeader header) {
        var subclass = new Enhancer();
        subclass.setSuperclass(RestTemplate.class);
        subclass.setNamingPolicy(SpringNamingPolicy.INSTANCE);
        subclass.setAttemptLoad(true); // Spring AOT may have generated it
        subclass.setUseFactory(false);
        subclass.setCallbackFilter(CREATE_REQUEST);
        subclass.setCallbacks(new Callback[] {
            NoOp.INSTANCE,
            (MethodInterceptor) (template, method, arguments, unused) ->
                    createRequest((RestTemplate) template, header, (URI) arguments[0], (HttpMethod) arguments[1])
        });
        return (RestTemplate) subclass.create();
    }

    /** As {@code HttpAccessor} does it, but for the guard. */
    private static ClientHttpRequest createRequest(
            RestTemplate template, DeadlineHeader header, URI uri, HttpMethod method) throws IOException {
        ClientHttpRequest request = new RequestGuard(template.getRequestFactory(), header).createRequest(uri, method);
        template.getClientHttpRequestInitializers().forEach(initializer -> initializer.initialize(request));
        if (LOG.isDebugEnabled()) {
            LOG.debug("HTTP " + method.name() + " " + uri);
        }
        return request;
    }
}

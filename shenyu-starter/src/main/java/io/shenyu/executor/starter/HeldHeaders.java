package io.shenyu.executor.starter;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.util.MultiValueMap;
import org.springframework.util.ReflectionUtils;

/**
 * The headers of a {@link HeldResponse}: a copy until they are released, and the real ones from then on. A plugin may keep
 * them, to read or remove what the rest of the chain adds.
 */
final class HeldHeaders implements InvocationHandler {
    private final HttpHeaders real;
    private final HttpHeaders atFirst;

    /** Null until the plugin uses them, as few do. */
    private @Nullable HttpHeaders current;

    HeldHeaders(HttpHeaders real) {
        this.real = real;
        this.atFirst = copyOf(real);
    }

    @SuppressWarnings("unchecked") // it forwards to such a map
    HttpHeaders view() {
        return new HttpHeaders((MultiValueMap<String, String>)
                Proxy.newProxyInstance(HeldHeaders.class.getClassLoader(), new Class<?>[] {MultiValueMap.class}, this));
    }

    @Override
    public synchronized @Nullable Object invoke(Object view, Method method, Object @Nullable [] arguments) {
        if (current == null) {
            current = copyOf(atFirst);
        }
        return ReflectionUtils.invokeMethod(method, current, arguments);
    }

    /** Applies only what the plugin has changed, since earlier plugins may have changed the rest meanwhile. */
    synchronized void release() {
        HttpHeaders held = current;
        current = real;
        if (held == null) {
            return;
        }
        atFirst.keySet().stream().filter(name -> !held.containsKey(name)).forEach(real::remove);
        held.forEach((name, values) -> {
            if (!values.equals(atFirst.get(name))) {
                real.put(name, values);
            }
        });
    }

    private static HttpHeaders copyOf(HttpHeaders headers) {
        var copy = new HttpHeaders();
        headers.forEach((name, values) -> copy.put(name, new ArrayList<>(values)));
        return copy;
    }
}

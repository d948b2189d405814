package io.shenyu.executor.spring.configuration;

import io.micrometer.context.ThreadLocalAccessor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Reads and writes SLF4J's MDC as one value. */
final class Mdc {
    static final String KEY = "mdc";

    /** Tracing writes these as its scopes open, so the thread's are more recent than any that were captured. */
    private static final List<String> TRACE_ENTRIES = List.of("traceId", "spanId");

    private Mdc() {}

    static @Nullable Map<String, String> read() {
        Map<String, String> entries = MDC.getCopyOfContextMap();
        return entries == null || entries.isEmpty() ? null : entries;
    }

    private static void write(Map<String, String> entries) {
        Map<String, String> merged = new HashMap<>(entries);
        for (String key : TRACE_ENTRIES) {
            String current = MDC.get(key);
            if (current != null) {
                merged.put(key, current);
            }
        }
        MDC.setContextMap(merged);
    }

    static void replaceWith(@Nullable Map<String, String> entries) {
        if (entries == null) {
            MDC.clear();
        } else {
            MDC.setContextMap(entries);
        }
    }

    /** Lets Reactor and Spring MVC capture the MDC too, and a subscriber's context supply it. */
    static final class Accessor implements ThreadLocalAccessor<Map<String, String>> {

        @Override
        public Object key() {
            return KEY;
        }

        @Override
        public @Nullable Map<String, String> getValue() {
            return read();
        }

        @Override
        public void setValue(Map<String, String> entries) {
            write(entries);
        }

        /** Reactor calls this for each context without the key. Clearing would take tracing's entries from those logs. */
        @Override
        public void setValue() {}

        @Override
        public void restore(Map<String, String> previous) {
            replaceWith(previous);
        }

        @Override
        public void restore() {
            replaceWith(null);
        }
    }
}

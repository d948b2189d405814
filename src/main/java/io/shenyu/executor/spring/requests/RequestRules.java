package io.shenyu.executor.spring.requests;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.spring.configuration.BlockingTaskProperties.Requests;
import io.shenyu.executor.spring.configuration.Settings;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import org.springframework.web.util.pattern.PatternParseException;

/** Says which requests get a deadline, and how much time. */
final class RequestRules {
    /** Not zero, which is Envoy's word for no timeout. */
    private static final Pattern MILLIS = Pattern.compile("0*[1-9][0-9]{0,17}");

    final Domain domain;
    private final String header;
    private final List<PathPattern> excluded;

    RequestRules(Settings settings, BlockingTaskExecutor executor) {
        Requests properties = settings.properties().requests();
        this.domain = executor.domain(Requests.DOMAIN);
        this.header = properties.deadlineHeader();
        this.excluded = properties.exclude().stream().map(RequestRules::parse).toList();
    }

    static PathPattern parse(String pattern) {
        var parser = PathPatternParser.defaultInstance;
        try {
            return parser.parse(parser.initFullPathPattern(pattern));
        } catch (PatternParseException e) {
            throw Requests.invalid("exclude", pattern, e.getMessage() + ". Write a pattern such as /exports/**.");
        }
    }

    boolean excludes(PathContainer path) {
        return excluded.stream().anyMatch(pattern -> pattern.matches(path));
    }

    /** Returns how long the caller says that it waits, in nanoseconds. */
    long callersTimeout(Function<String, @Nullable String> headers) {
        String value = header.isEmpty() ? null : headers.apply(header);
        return value != null && MILLIS.matcher(value).matches()
                ? Durations.nanos(Duration.ofMillis(Long.parseLong(value)))
                : Durations.FOREVER;
    }
}

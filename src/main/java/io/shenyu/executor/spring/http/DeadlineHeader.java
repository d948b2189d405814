package io.shenyu.executor.spring.http;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.spring.configuration.BlockingTaskProperties.Requests;
import io.shenyu.executor.spring.configuration.Settings;
import java.net.URI;
import java.util.regex.Pattern;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.http.HttpHeaders;

/** Tells the listed hosts how long their caller will wait. */
record DeadlineHeader(Requests settings) {
    private static final Pattern AROUND_HOST = Pattern.compile("^.*@|:[0-9]*$");

    /** Call it late: a post-processor that asked for the settings would have them created too early. */
    static DeadlineHeader of(BeanFactory beans) {
        return new DeadlineHeader(beans.getBean(Settings.class).properties().requests());
    }

    boolean isSentTo(URI uri) {
        if (settings.sendDeadlineTo().isEmpty() || uri.getRawAuthority() == null) {
            return false;
        }
        // Not getHost(), which is null for a name with an underscore.
        String host = AROUND_HOST.matcher(uri.getRawAuthority()).replaceAll("");
        return settings.sendDeadlineTo().stream().anyMatch(host::equalsIgnoreCase);
    }

    /** Sets nothing if the time is the most that {@link TaskContext#remaining} returns, which stands for no deadline. */
    void set(HttpHeaders headers, long millis) {
        if (millis < Integer.MAX_VALUE) {
            headers.set(settings.deadlineHeader(), Long.toString(Math.max(1, millis)));
        }
    }
}

package io.shenyu.executor.spring.requests;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import org.springframework.util.StringUtils;

/** Lifts the deadline when asynchronous work begins, which has a timeout of its own. */
class TimedRequest extends HttpServletRequestWrapper {
    final RequestTask task;

    TimedRequest(HttpServletRequest request, RequestTask task) {
        super(request);
        this.task = task;
    }

    static TimedRequest of(HttpServletRequest request, RequestTask task) {
        return StringUtils.startsWithIgnoreCase(request.getContentType(), "multipart/")
                ? new TimedUpload(request, task)
                : new TimedRequest(request, task);
    }

    @Override
    public AsyncContext startAsync() {
        lift();
        return super.startAsync();
    }

    @Override
    public AsyncContext startAsync(ServletRequest request, ServletResponse response) {
        lift();
        return super.startAsync(request, response);
    }

    private void lift() {
        if (!task.tryLift()) {
            throw new IllegalStateException("The request has timed out, and can start no asynchronous work");
        }
    }
}

package io.shenyu.executor.spring.requests;

import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.internal.InboundDeadline;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.RequestPath;
import org.springframework.web.util.WebUtils;

/** Runs the first dispatch of a servlet request as an inline task. A later one only delivers work that is finished. */
record DeadlineFilter(RequestRules rules, ActuatorPaths actuator) implements Filter {

    @Override
    public void doFilter(ServletRequest anyRequest, ServletResponse anyResponse, FilterChain chain)
            throws IOException, ServletException {
        if (anyRequest instanceof HttpServletRequest request
                && anyResponse instanceof HttpServletResponse response
                && request.getDispatcherType() == DispatcherType.REQUEST
                && !isExcluded(request)) {
            runAsTask(request, response, chain);
        } else {
            chain.doFilter(anyRequest, anyResponse);
            TimedRequest timed = WebUtils.getNativeRequest(anyRequest, TimedRequest.class);
            if (timed != null) {
                timed.lift(); // a forward ends here, and Tomcat 11 then finishes the response past its wrappers
            }
        }
    }

    private boolean isExcluded(HttpServletRequest request) {
        PathContainer path;
        try {
            path = RequestPath.parse(request.getRequestURI(), request.getContextPath())
                    .pathWithinApplication();
        } catch (IllegalArgumentException malformed) {
            return false; // the application answers it as it always does
        }
        return rules.excludes(path) || actuator.contain(path);
    }

    private void runAsTask(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        var task = new RequestTask(request, response, chain);
        try (var inbound = InboundDeadline.forCalls(rules.callersTimeout(request::getHeader), call -> {})) {
            rules.domain.callInline(task, TaskOptions.defaults().withName(nameOf(request)));
        } catch (Exception failure) {
            task.rethrowOwnFailure();
            if (task.isLifted() || response.isCommitted()) {
                throw new ServletException(failure);
            }
            FailureResponse.write(failure, response);
        }
    }

    /** Without the path's parameters, since one may be the session's id. */
    private static String nameOf(HttpServletRequest request) {
        String path = request.getRequestURI();
        int parameters = path.indexOf(';');
        return request.getMethod() + " " + (parameters < 0 ? path : path.substring(0, parameters));
    }
}

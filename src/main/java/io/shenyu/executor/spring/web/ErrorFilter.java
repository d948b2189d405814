package io.shenyu.executor.spring.web;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import org.springframework.core.Ordered;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.server.ResponseStatusException;

/** Translates those of our failures that reach no resolver of MVC, such as another filter's. */
final class ErrorFilter extends OncePerRequestFilter implements Ordered {
    private static final String ABORTED = ErrorFilter.class.getName() + ".aborted";

    /**
     * Returns what to throw when the response has already begun. The container then closes the connection, which shows
     * the client that the body is incomplete. Its error page is skipped, since that would be appended to the body.
     */
    static RuntimeException abort(HttpServletRequest request, Exception ours) {
        request.setAttribute(ABORTED, true);
        return HttpErrors.withStatus(ours);
    }

    /** Inside Boot's observation filter, which then records the status, and outside Spring Security's. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 10;
    }

    @Override
    protected boolean shouldNotFilterErrorDispatch() {
        return false;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getAttribute(ABORTED) != null) {
            return;
        }
        try {
            chain.doFilter(request, response);
        } catch (ServletException | RuntimeException failure) {
            Optional<Exception> ours = HttpErrors.find(failure);
            if (ours.isEmpty()) {
                throw failure;
            }
            if (response.isCommitted()) {
                throw abort(request, ours.get());
            }
            ResponseStatusException error = HttpErrors.withStatus(ours.get());
            response.sendError(error.getStatusCode().value(), error.getReason());
        }
    }
}

package example.credit;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.slf4j.MDC;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Keeps the request's tenant in a thread-local and in the MDC. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
public class Tenants extends OncePerRequestFilter implements CurrentTenantIdentifierResolver<String> {
    private static final ThreadLocal<String> CURRENT = new ThreadLocal<>();

    static String current() {
        return Optional.ofNullable(CURRENT.get()).orElse("north");
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        CURRENT.set(request.getHeader("X-Tenant"));
        try (var entry = MDC.putCloseable("tenant", current())) {
            chain.doFilter(request, response);
        } finally {
            CURRENT.remove();
        }
    }

    @Override
    public String resolveCurrentTenantIdentifier() {
        return current();
    }

    @Override
    public boolean validateExistingCurrentSessions() {
        return false;
    }
}

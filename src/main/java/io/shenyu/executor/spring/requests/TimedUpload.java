package io.shenyu.executor.spring.requests;

import io.shenyu.executor.Registration;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.util.Collection;
import java.util.Enumeration;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stops the clock wherever a multipart body may be read. Reading it ahead instead would store the files of a client that
 * Spring Security is about to refuse.
 */
final class TimedUpload extends TimedRequest {
    TimedUpload(HttpServletRequest request, RequestTask task) {
        super(request, task);
    }

    @Override
    public Collection<Part> getParts() throws IOException, ServletException {
        try (Registration pause = task.pause()) {
            return super.getParts();
        }
    }

    @Override
    public Part getPart(String name) throws IOException, ServletException {
        try (Registration pause = task.pause()) {
            return super.getPart(name);
        }
    }

    @Override
    public @Nullable String getParameter(String name) {
        return this.<@Nullable String>untimed(() -> super.getParameter(name));
    }

    @Override
    public String @Nullable [] getParameterValues(String name) {
        return this.<String @Nullable []>untimed(() -> super.getParameterValues(name));
    }

    @Override
    public Enumeration<String> getParameterNames() {
        return untimed(super::getParameterNames);
    }

    @Override
    public Map<String, String[]> getParameterMap() {
        return untimed(super::getParameterMap);
    }

    /** For an application that parses the body itself. */
    @Override
    @Nullable
    Registration beginRead() throws IOException {
        super.beginRead();
        return task.pause();
    }

    private <T extends @Nullable Object> T untimed(Supplier<T> read) {
        try (Registration pause = task.pause()) {
            return read.get();
        }
    }
}

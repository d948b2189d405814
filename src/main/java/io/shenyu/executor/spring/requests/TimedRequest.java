package io.shenyu.executor.spring.requests;

import io.shenyu.executor.Registration;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Ends the body at the deadline, and lifts that when asynchronous work begins, which has a timeout of its own. */
class TimedRequest extends HttpServletRequestWrapper {
    final RequestTask task;

    // The reader is kept for as long as its source is the same, since it may have read ahead.
    private @Nullable BufferedReader reader;
    private @Nullable BufferedReader readersSource;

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

    @Override
    public ServletInputStream getInputStream() throws IOException {
        return new Body(super.getInputStream());
    }

    @Override
    public BufferedReader getReader() throws IOException {
        BufferedReader real = super.getReader();
        if (reader == null || !real.equals(readersSource)) {
            readersSource = real;
            reader = new BufferedReader(new FilterReader(real) {
                @Override
                public int read(char[] text, int offset, int length) throws IOException {
                    try (Registration read = beginRead()) {
                        return in.read(text, offset, length);
                    }
                }
            });
        }
        return reader;
    }

    /** Returns what to close after one read of the body. Tomcat's reads ignore an interrupt. */
    @Nullable
    Registration beginRead() throws IOException {
        if (task.isCutOff()) {
            throw new IOException("The request has timed out, and the rest of its body is not read");
        }
        return null;
    }

    void lift() {
        if (!task.tryLift()) {
            throw new IllegalStateException("The request has timed out, and its response is discarded");
        }
    }

    private final class Body extends ServletInputStream {
        private final ServletInputStream in;

        Body(ServletInputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            try (Registration read = beginRead()) {
                return in.read();
            }
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            try (Registration read = beginRead()) {
                return in.read(bytes, offset, length);
            }
        }

        @Override
        public int available() throws IOException {
            return in.available();
        }

        @Override
        public void close() throws IOException {
            in.close();
        }

        @Override
        public boolean isFinished() {
            return in.isFinished();
        }

        @Override
        public boolean isReady() {
            return in.isReady();
        }

        @Override
        public void setReadListener(ReadListener listener) {
            in.setReadListener(listener);
        }
    }
}

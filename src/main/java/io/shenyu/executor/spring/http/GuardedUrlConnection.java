package io.shenyu.executor.spring.http;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stops an exchange of {@link HttpURLConnection}. It forwards the methods that Spring calls, and no others.
 *
 * <p>A hook can disconnect only between the connect and the headers: earlier there is no socket to close, and later
 * {@code disconnect()} waits for the reader. So the connect and each read also get the task's time as their timeout.
 */
final class GuardedUrlConnection extends HttpURLConnection {
    /** Lets the deadline come first, so that the caller hears of a timeout and not of a failure. */
    private static final int MARGIN_MILLIS = 50;

    private final HttpURLConnection real;
    private final TaskContext task;
    private final int ownReadTimeout;
    private volatile boolean stopped;
    private boolean answered;

    GuardedUrlConnection(HttpURLConnection real, TaskContext task) {
        super(real.getURL());
        this.real = real;
        this.task = task;
        this.ownReadTimeout = real.getReadTimeout();
    }

    @Override
    public void connect() throws IOException {
        real.setConnectTimeout(withinDeadline(real.getConnectTimeout()));
        real.setReadTimeout(withinDeadline(ownReadTimeout));
        runStoppably(real::connect);
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(callStoppably(real::getOutputStream)) {
            @Override
            public void write(int value) throws IOException {
                runStoppably(() -> out.write(value));
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                runStoppably(() -> out.write(bytes, offset, length));
            }

            @Override
            public void flush() throws IOException {
                runStoppably(out::flush);
            }

            @Override
            public void close() throws IOException {
                runStoppably(out::close);
            }
        };
    }

    @Override
    public int getResponseCode() throws IOException {
        awaitHeaders();
        return real.getResponseCode();
    }

    @Override
    public @Nullable String getResponseMessage() throws IOException {
        awaitHeaders();
        return real.getResponseMessage();
    }

    @Override
    public @Nullable String getHeaderFieldKey(int index) {
        return hasHeaders() ? real.getHeaderFieldKey(index) : null;
    }

    @Override
    public @Nullable String getHeaderField(int index) {
        return hasHeaders() ? real.getHeaderField(index) : null;
    }

    @Override
    public InputStream getInputStream() throws IOException {
        awaitHeaders();
        return new Body(real.getInputStream());
    }

    @Override
    public @Nullable InputStream getErrorStream() {
        InputStream errors = stopped ? null : real.getErrorStream();
        return errors == null ? null : new Body(errors);
    }

    private int withinDeadline(int ownTimeout) {
        int left = (int) Math.min(task.remaining().toMillis() + MARGIN_MILLIS, Integer.MAX_VALUE);
        return ownTimeout == 0 ? left : Math.min(ownTimeout, left);
    }

    /** A connection that was disconnected sends its request again when it is asked for the response. */
    private void awaitHeaders() throws IOException {
        if (!answered) {
            callStoppably(real::getResponseCode);
            answered = true;
        }
        failIfStopped(null);
    }

    private boolean hasHeaders() {
        try {
            awaitHeaders();
            return true;
        } catch (IOException thrownAgainForTheStatusOrBody) {
            return false;
        }
    }

    private void runStoppably(Step step) throws IOException {
        callStoppably(() -> {
            step.run();
            return true;
        });
    }

    private <T> T callStoppably(Call<T> call) throws IOException {
        T result;
        try (Registration hook = task.onCancel(this::stop)) {
            failIfStopped(null);
            result = call.run();
        } catch (IOException | RuntimeException failure) { // a disconnect clears fields that the call is using
            failIfStopped(failure);
            throw failure;
        }
        failIfStopped(null);
        return result;
    }

    private void stop() {
        stopped = true;
        real.disconnect();
    }

    private void failIfStopped(@Nullable Exception cause) throws IOException {
        // Through a hook, because a task that has committed is cancelled before its hooks are due.
        if (!stopped && task.isCancelled()) {
            task.onCancel(this::stop).close();
        }
        if (stopped) {
            real.disconnect(); // again, in case the hook came before the socket
            throw cause instanceof ExchangeCancelledException same ? same : new ExchangeCancelledException(cause);
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    private interface Call<T> {
        T run() throws IOException;
    }

    private final class Body extends FilterInputStream {
        Body(InputStream body) {
            super(body);
        }

        @Override
        public int read() throws IOException {
            return await(in::read);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return await(() -> in.read(bytes, offset, length));
        }

        @Override
        public long skip(long count) throws IOException {
            return await(() -> in.skip(count));
        }

        /** Our timeout only wakes the reader. A body that outlives its task reads on, up to the application's own. */
        private <T> T await(Call<T> read) throws IOException {
            long start = System.nanoTime();
            while (true) {
                failIfStopped(null);
                try {
                    return read.run();
                } catch (IOException failure) {
                    failIfStopped(failure);
                    if (!(failure instanceof SocketTimeoutException) || isOwnTimeoutOver(start)) {
                        throw failure;
                    }
                }
            }
        }

        private boolean isOwnTimeoutOver(long start) {
            return ownReadTimeout > 0
                    && (ownReadTimeout == real.getReadTimeout()
                            || TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) >= ownReadTimeout);
        }
    }

    @Override
    public String getRequestMethod() {
        return real.getRequestMethod();
    }

    @Override
    public boolean getDoOutput() {
        return real.getDoOutput();
    }

    @Override
    public void setFixedLengthStreamingMode(long length) {
        real.setFixedLengthStreamingMode(length);
    }

    @Override
    public void setChunkedStreamingMode(int chunkSize) {
        real.setChunkedStreamingMode(chunkSize);
    }

    @Override
    public void setRequestProperty(String name, String value) {
        real.setRequestProperty(name, value);
    }

    @Override
    public void addRequestProperty(String name, String value) {
        real.addRequestProperty(name, value);
    }

    @Override
    public void disconnect() {
        real.disconnect();
    }

    @Override
    public boolean usingProxy() {
        return real.usingProxy();
    }
}

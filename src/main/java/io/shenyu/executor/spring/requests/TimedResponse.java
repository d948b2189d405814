package io.shenyu.executor.spring.requests;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.PrintWriter;

/** Passes whatever may commit a response through its {@link RequestTask}. It buffers nothing. */
final class TimedResponse extends HttpServletResponseWrapper {
    private final RequestTask task;

    TimedResponse(HttpServletResponse response, RequestTask task) {
        super(response);
        this.task = task;
    }

    @Override
    public void sendError(int status) throws IOException {
        task.send(() -> super.sendError(status));
    }

    @Override
    public void sendError(int status, String message) throws IOException {
        task.send(() -> super.sendError(status, message));
    }

    @Override
    public void sendRedirect(String location) throws IOException {
        task.send(() -> super.sendRedirect(location));
    }

    @Override
    public void sendRedirect(String location, int status) throws IOException {
        task.send(() -> super.sendRedirect(location, status));
    }

    @Override
    public void sendRedirect(String location, boolean clearBuffer) throws IOException {
        task.send(() -> super.sendRedirect(location, clearBuffer));
    }

    @Override
    public void sendRedirect(String location, int status, boolean clearBuffer) throws IOException {
        task.send(() -> super.sendRedirect(location, status, clearBuffer));
    }

    @Override
    public void flushBuffer() throws IOException {
        task.send(super::flushBuffer);
    }

    @Override
    public void setContentLength(int length) {
        task.send(() -> super.setContentLength(length));
    }

    @Override
    public void setContentLengthLong(long length) {
        task.send(() -> super.setContentLengthLong(length));
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        ServletOutputStream real = super.getOutputStream();
        return task.isLifted() ? real : new Bytes(real);
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        PrintWriter real = super.getWriter();
        return task.isLifted()
                ? real
                : new PrintWriter(new Text(real)) {
                    @Override
                    public boolean checkError() {
                        return super.checkError() || task.isCutOff() || real.checkError();
                    }
                };
    }

    private final class Bytes extends ServletOutputStream {
        private final ServletOutputStream out;

        Bytes(ServletOutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int oneByte) throws IOException {
            task.write(1, () -> out.write(oneByte));
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            task.write(length, () -> out.write(bytes, offset, length));
        }

        /** Jetty encodes the text in the response's charset. */
        @Override
        public void print(String text) throws IOException {
            task.write(String.valueOf(text).length(), () -> out.print(text));
        }

        @Override
        public void flush() throws IOException {
            task.send(out::flush);
        }

        @Override
        public void close() throws IOException {
            task.send(out::close);
        }

        @Override
        public boolean isReady() {
            return out.isReady();
        }

        @Override
        public void setWriteListener(WriteListener listener) {
            out.setWriteListener(listener);
        }
    }

    private final class Text extends FilterWriter {
        Text(PrintWriter out) {
            super(out);
        }

        @Override
        public void write(int character) throws IOException {
            task.write(1, () -> out.write(character));
        }

        @Override
        public void write(char[] text, int offset, int length) throws IOException {
            task.write(length, () -> out.write(text, offset, length));
        }

        @Override
        public void write(String text, int offset, int length) throws IOException {
            task.write(length, () -> out.write(text, offset, length));
        }

        @Override
        public void flush() throws IOException {
            task.send(out::flush);
        }

        @Override
        public void close() throws IOException {
            task.send(out::close);
        }
    }
}

package io.shenyu.executor.jdbc.internal;

import io.shenyu.executor.jdbc.internal.Activity.Kind;
import java.io.FilterInputStream;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.sql.SQLException;

/** Guards the streams of large objects, which reach the server or the database's file as a statement does. */
record StreamGuards(Lease lease) {
    private static final Activity FETCH = new Activity(Kind.FETCH, null, SqlEffect.READ);
    private static final Activity ACCESS = FETCH.as(Kind.ACCESS);

    InputStream around(InputStream stream) {
        return new FilterInputStream(stream) {
            @Override
            public int read() throws IOException {
                return call(FETCH, stream::read);
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                return call(FETCH, () -> stream.read(buffer, offset, length));
            }

            @Override
            public long skip(long count) throws IOException {
                return call(FETCH, () -> stream.skip(count));
            }

            @Override
            public void close() throws IOException {
                run(ACCESS, stream::close);
            }
        };
    }

    Reader around(Reader reader) {
        return new FilterReader(reader) {
            @Override
            public int read() throws IOException {
                return call(FETCH, reader::read);
            }

            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                return call(FETCH, () -> reader.read(buffer, offset, length));
            }

            @Override
            public long skip(long count) throws IOException {
                return call(FETCH, () -> reader.skip(count));
            }

            @Override
            public void close() throws IOException {
                run(ACCESS, reader::close);
            }
        };
    }

    OutputStream around(OutputStream stream, SqlEffect effect) {
        var write = new Activity(Kind.STATEMENT, null, effect);
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                run(write, () -> stream.write(value));
            }

            @Override
            public void write(byte[] buffer, int offset, int length) throws IOException {
                run(write, () -> stream.write(buffer, offset, length));
            }

            @Override
            public void flush() throws IOException {
                run(write, stream::flush);
            }

            @Override
            public void close() throws IOException {
                run(ACCESS, stream::close);
            }
        };
    }

    Writer around(Writer writer, SqlEffect effect) {
        var write = new Activity(Kind.STATEMENT, null, effect);
        return new Writer() {
            @Override
            public void write(char[] buffer, int offset, int length) throws IOException {
                run(write, () -> writer.write(buffer, offset, length));
            }

            @Override
            public void flush() throws IOException {
                run(write, writer::flush);
            }

            @Override
            public void close() throws IOException {
                run(ACCESS, writer::close);
            }
        };
    }

    private void run(Activity activity, IoAction action) throws IOException {
        call(activity, () -> {
            action.run();
            return true;
        });
    }

    private <T> T call(Activity activity, IoCall<T> io) throws IOException {
        DriverCall<T> call = () -> {
            try {
                return io.run();
            } catch (IOException failure) {
                throw new SQLException(failure);
            }
        };
        try {
            return activity.sql().writes()
                    ? lease.transaction.execute(activity, call)
                    : lease.calls.make(activity, call);
        } catch (SQLException failure) {
            throw failure.getCause() instanceof IOException own ? own : new IOException(failure.getMessage(), failure);
        }
    }

    private interface IoCall<T> {
        T run() throws IOException;
    }

    private interface IoAction {
        void run() throws IOException;
    }
}

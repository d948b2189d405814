package io.shenyu.executor.jdbc.internal;

/** A call that is under way in the driver. Closing it says that the thread has left the driver. */
interface Call extends AutoCloseable {
    /** A call that no task makes, or that the driver makes inside another. */
    Call UNWATCHED = new Call() {
        @Override
        public void failed() {}

        @Override
        public void close() {}
    };

    /** Notes that the driver threw. */
    void failed();

    @Override
    void close();
}

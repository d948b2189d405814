package io.shenyu.executor.spring.callers;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.hibernate.Session;
import org.hibernate.SessionEventListener;

/**
 * Notices when changes that a session has flushed are rolled back, since the session looks clean by then. Asking it before
 * each call instead would run its cascades and callbacks in calls that never time out.
 */
@SuppressWarnings("serial")
final class FlushedChanges implements SessionEventListener {
    /** A listener cannot be removed. */
    private static final Set<Session> WATCHED =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private final Runnable onRollback;
    private boolean flushing;
    private boolean flushed;

    private FlushedChanges(Runnable onRollback) {
        this.onRollback = onRollback;
    }

    static void watch(Session session, Runnable onRollback) {
        if (session.getStatistics().getEntityCount() > 0 && WATCHED.add(session)) {
            session.addEventListeners(new FlushedChanges(onRollback));
        }
    }

    @Override
    public void flushStart() {
        flushing = true;
    }

    @Override
    public void flushEnd(int entities, int collections) {
        flushing = false;
    }

    @Override
    public void partialFlushStart() {
        flushing = true;
    }

    @Override
    public void partialFlushEnd(int entities, int collections) {
        flushing = false;
    }

    @Override
    public void jdbcPrepareStatementStart() {
        flushed |= flushing;
    }

    @Override
    public void transactionCompletion(boolean committed) {
        if (flushed && !committed) {
            onRollback.run();
        }
        flushing = false;
        flushed = false;
    }
}

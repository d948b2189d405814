package io.shenyu.executor.agent;

/** A real client that has its server echo a number. If its pool has lost a place, the next call fails or hangs. */
interface Client {
    int echo(int number) throws Exception;

    /** Starts a server and its client. */
    interface Factory {
        Client start(Rig rig) throws Exception;
    }
}

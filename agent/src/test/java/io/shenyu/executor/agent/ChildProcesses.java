package io.shenyu.executor.agent;

import docs.ClientExamples;
import java.io.IOException;

/** A shell that exits with the number as its status. The stall's shell first waits for the end of its input. */
final class ChildProcesses {
    private ChildProcesses() {}

    static Client waitedFor(Rig rig) {
        return number -> start(rig, number).waitFor();
    }

    static Client withHook(Rig rig) {
        return number -> ClientExamples.process(start(rig, number));
    }

    private static Process start(Rig rig, int number) throws IOException {
        boolean stalls = number == Stall.NUMBER;
        Process child = new ProcessBuilder("sh", "-c", (stalls ? "read line; " : "") + "exit " + number).start();
        if (stalls) {
            Rig.inBackground(() -> rig.stall.follow(child::isAlive, child.getOutputStream()));
        }
        return child;
    }
}

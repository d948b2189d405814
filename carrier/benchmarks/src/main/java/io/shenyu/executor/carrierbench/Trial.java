package io.shenyu.executor.carrierbench;

import io.shenyu.executor.carrierbench.ServerProcess.ThreadUsage;
import io.shenyu.executor.carrierbench.ServerProcess.Usage;
import io.shenyu.executor.carrierbench.server.Serving;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One repetition of one contender: warms a fresh server, then measures each handler at each rate. */
record Trial(Contender contender, int repetition, ServerProcess server, List<Handler> handlers, Path log) {
    /** Keeps the opening and closing of connections out of the window. */
    private static final double LEAD_SECONDS = 0.25;

    private static final double TAIL_SECONDS = 0.05;
    private static final double QUIET_SHARE_OF_A_CORE = 0.02;
    private static final int QUIET_ROUNDS = 3;
    private static final int MOST_ATTEMPTS = 4;
    private static final double MOST_BUNCHED_PERCENT = 15;

    List<Cell> run(double warmUpSeconds, double windowSeconds, boolean smoke) throws IOException, InterruptedException {
        for (Handler handler : handlers) {
            server.expect(handler, Serving.REPLY);
        }
        // Micronaut gives the first 100 tasks of each loop to the JDK's scheduler.
        Load.flatOut(server.url(Handler.AT_ONCE), 2 * Serving.LOOPS, 150 * Serving.LOOPS);
        server.expect("thread", contender.threadPattern);
        boolean quiet = warmUp(warmUpSeconds * handlers.size());
        List<Cell> cells = new ArrayList<>();
        for (Handler handler : handlers) {
            for (int rate : smoke ? handler.rates().subList(0, 1) : handler.rates()) {
                Cell cell = measure(handler, rate, windowSeconds, quiet, 1);
                while (!smoke && cell.errors() == 0 && isSpoilt(cell)) {
                    cell = measure(handler, rate, windowSeconds, quiet, cell.attempt() + 1);
                }
                cells.add(cell);
            }
        }
        for (Handler handler : handlers) {
            server.expect(handler, Serving.REPLY);
        }
        // Not between the windows: an unfamiliar request would discard compiled code.
        server.expect("thread", contender.threadPattern);
        return cells;
    }

    private boolean isSpoilt(Cell cell) throws IOException {
        if (cell.lostACarrier() && cell.attempt() == MOST_ATTEMPTS) {
            throw new IOException(contender + " stalls in every window, so its CPU time cannot be told");
        }
        // A hiccup while the generator opens its connections spoils its pacing for the whole window.
        return cell.lostACarrier() || (cell.attempt() == 1 && cell.bunched() > MOST_BUNCHED_PERCENT);
    }

    /** Mixes the handlers, and busy with idle loops, so that no window meets a path that is new to the compiler. */
    private boolean warmUp(double seconds) throws IOException {
        long end = System.nanoTime() + (long) (seconds * 1e9);
        int quietRounds = 0;
        while (quietRounds < QUIET_ROUNDS) {
            Usage before = server.usage();
            for (Handler handler : handlers) {
                if (System.nanoTime() >= end) {
                    return false;
                }
                Load.flatOut(server.url(handler), 8, 10_000);
                for (int rate : handler.rates()) {
                    Load.paced(server.url(handler), rate, 0.1, log).awaitSuccess();
                }
            }
            Usage after = server.usage();
            double elapsedNanos = 1e3 * (after.epochMicros() - before.epochMicros());
            boolean quiet = after.since(before, ThreadUsage::compilerNanos) < QUIET_SHARE_OF_A_CORE * elapsedNanos;
            quietRounds = quiet ? quietRounds + 1 : 0;
        }
        return true;
    }

    private Cell measure(Handler handler, int rate, double seconds, boolean quiet, int attempt)
            throws IOException, InterruptedException {
        Load load = Load.paced(server.url(handler), rate, LEAD_SECONDS + seconds + TAIL_SECONDS, log);
        Thread.sleep((long) (LEAD_SECONDS * 1e3));
        Usage before = server.usage();
        Thread.sleep((long) (seconds * 1e3));
        Usage after = server.usage();
        long errors = load.awaitErrors();
        List<Load.Request> requests = Load.sentBetween(log, before.epochMicros(), after.epochMicros());
        int count = requests.size();
        if (count == 0) {
            throw new IOException(contender + " answered no request to /" + handler + " within the window");
        }
        double[] latencies = requests.stream()
                .mapToDouble(Load.Request::latencyMicros)
                .sorted()
                .toArray();
        long bunched = IntStream.range(1, count)
                .filter(i -> requests.get(i).sentMicros() - requests.get(i - 1).sentMicros() < 0.5e6 / rate)
                .count();
        return new Cell(
                contender,
                repetition,
                handler,
                rate,
                count * 1e6 / (after.epochMicros() - before.epochMicros()),
                latencies[count / 2],
                latencies[count * 99 / 100],
                errors,
                after.since(before, ThreadUsage::cpuNanos) / 1e3 / count,
                after.since(before, ThreadUsage::compilerNanos) / 1e3 / count,
                after.since(before, ThreadUsage::switches) / count,
                100.0 * bunched / count,
                quiet,
                after.lostACarrierSince(before),
                attempt);
    }
}

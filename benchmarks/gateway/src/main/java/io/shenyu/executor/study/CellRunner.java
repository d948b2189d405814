package io.shenyu.executor.study;

import io.shenyu.executor.study.data.CellData;
import io.shenyu.executor.study.data.ClientCounts;
import io.shenyu.executor.study.data.Sample;
import io.shenyu.executor.study.data.Tasks;
import io.shenyu.executor.study.data.ThreadTime;
import io.shenyu.executor.study.data.Usage;
import io.shenyu.executor.study.load.Load;
import io.shenyu.executor.study.plan.Cell;
import io.shenyu.executor.study.plan.Round;
import io.shenyu.executor.study.plan.Route;
import io.shenyu.executor.study.plan.Scenario;
import io.shenyu.executor.study.process.Contender;
import io.shenyu.executor.study.process.Providers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Takes a gateway from idle through one cell to idle, and samples it on the way. */
record CellRunner(Round round, Providers providers) {
    private static final int SETTLE_POLLS = 200;
    private static final int SETTLE_POLL_MILLIS = 25;

    CellData run(Cell cell, Contender gateway) throws Exception {
        boolean cold = cell.scenario() == Scenario.COLD;
        if (cell.scenario() == Scenario.WARM_UP) {
            gateway.awaitFirstReply(cell.route());
        } else if (cell.scenario() == Scenario.REFUSED) {
            providers.stopSpare();
        }
        providers.takeCounts();
        gateway.takeLoggedErrors();
        List<Tasks> tasks = new ArrayList<>(List.of(gateway.tasks()));
        Usage usageBefore = gateway.usage();
        Map<String, ThreadTime> threadsBefore = cold ? gateway.probe().threads() : Map.of();

        Optional<Load> silent = cell.silentLoad().map(it -> new Load(it, gateway.target(it.route())));
        Optional<CompletableFuture<ClientCounts>> silentClient = silent.map(it -> inBackground(it::run));
        silent.ifPresent(Load::awaitStart);
        Load load = new Load(cell, gateway.target(cell.route()));
        CompletableFuture<ClientCounts> client = inBackground(load::run);
        long start = load.awaitStart();

        List<Sample> window = new ArrayList<>();
        int samples = Math.max(4, cell.windowMillis() / 1000);
        sleepUntil(start, cell.rampMillis());
        long othersCpu = -othersCpuMillis();
        for (int i = 0; i <= samples; i++) {
            sleepUntil(start, cell.rampMillis() + (long) cell.windowMillis() * i / samples);
            window.add(gateway.probe().sample());
            if (!cell.scenario().isCompared()) {
                tasks.add(gateway.tasks());
            }
        }
        othersCpu += othersCpuMillis();
        Map<String, ThreadTime> threads = new TreeMap<>(cold ? gateway.probe().threads() : Map.of());
        threads.replaceAll((kind, time) -> time.since(threadsBefore.getOrDefault(kind, ThreadTime.NONE)));

        long untilCutOff = start + TimeUnit.MILLISECONDS.toNanos(cell.cutOffMillis()) - System.nanoTime();
        client.thenRun(() -> {})
                .completeOnTimeout(null, untilCutOff, TimeUnit.NANOSECONDS)
                .join();
        if (client.isDone() && silent.isEmpty()) {
            // What the gateway cancels by itself must reach the provider before that is hurried.
            settle(() -> gateway.tasks().held() == 0 && (cell.route() != Route.GRPC || providers.running() == 0));
        }
        providers.hurry();
        client.join();
        silentClient.ifPresent(CompletableFuture::join);
        settle(() -> gateway.tasks().held() == 0);
        tasks.add(gateway.tasks());
        return new CellData(
                round.name(),
                gateway.configuration(),
                round.limits(),
                cell,
                client.join(),
                providers.takeCounts(),
                window,
                tasks,
                gateway.usage().since(usageBefore),
                gateway.takeLoggedErrors(),
                threads,
                100.0 * othersCpu / cell.windowMillis());
    }

    /** Gives up after a while, and leaves it to the gates to notice. */
    private static void settle(Callable<Boolean> settled) throws Exception {
        for (int poll = 0; poll < SETTLE_POLLS && !settled.call(); poll++) {
            Thread.sleep(SETTLE_POLL_MILLIS);
        }
    }

    private long othersCpuMillis() {
        return providers
                .cpuTime()
                .plus(ProcessHandle.current().info().totalCpuDuration().orElseThrow())
                .toMillis();
    }

    private static void sleepUntil(long startNanos, long millis) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(startNanos + TimeUnit.MILLISECONDS.toNanos(millis) - System.nanoTime());
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }
}

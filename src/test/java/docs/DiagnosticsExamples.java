package docs;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.diagnostics.PinSite;
import io.shenyu.executor.diagnostics.PinningMonitor;
import io.shenyu.executor.diagnostics.StarvationWatchdog;

/** The example of docs/diagnostics.md. */
final class DiagnosticsExamples {
    private DiagnosticsExamples() {}

    static void watch(BlockingTaskExecutor executor, Runnable application) {
        try (PinningMonitor pins = PinningMonitor.start(executor);
                StarvationWatchdog watchdog = StarvationWatchdog.start(executor)) {
            application.run();
            for (PinSite site : pins.worstSites()) {
                System.out.println(site.frame() + ": " + site.count() + " pins, " + site.totalTime());
            }
            System.out.println(watchdog.episodes() + " starvations");
        }
    }
}

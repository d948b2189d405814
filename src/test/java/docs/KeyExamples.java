package docs;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import java.util.concurrent.Callable;

/** The examples of docs/keys.md. */
final class KeyExamples {
    TaskHandle<String> keyed(Domain domain, String tenantId, Callable<String> loadReport) {
        TaskHandle<String> report =
                domain.submit(loadReport, TaskOptions.defaults().withKey(tenantId));
        return report;
    }

    TaskOptions<Object> grouped(String application, String method) {
        var options = TaskOptions.defaults().withKey(application, method);
        return options;
    }
}

package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskOptions;
import java.util.concurrent.Callable;

/** The fixture for inline calls, whose callers are threads of the run's mode. */
abstract class InlineContract extends Contract {
    InlineCaller callInline(Domain domain, Callable<?> code) {
        return callInline(domain, code, TaskOptions.defaults());
    }

    InlineCaller callInline(Domain domain, Callable<?> code, TaskOptions<Object> options) {
        return new InlineCaller(mode, domain, code, options);
    }

    /** Makes the call, and waits until its code runs. */
    InlineCaller start(Domain domain, Held code, TaskOptions<Object> options) {
        return callInline(domain, code, options).reaching(code.started());
    }

    /** Makes the call, and waits until it is in the queue. */
    InlineCaller enqueue(Domain domain, Callable<?> code, TaskOptions<Object> options) {
        int before = domain.stats().pending();
        var caller = callInline(domain, code, options);
        eventually(() -> assertThat(domain.stats().pending()).isEqualTo(before + 1));
        return caller;
    }
}

package io.shenyu.executor.spring.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class HttpErrorsTest {

    @Test
    @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void anothersFailureWhoseCausesFormACycleIsLeftAlone() {
        var failure = new CancellationException();
        failure.initCause(new CompletionException(failure));
        assertThat(HttpErrors.find(failure)).isEmpty();
    }
}

package io.shenyu.executor.spring.web;

import io.shenyu.executor.TaskHandle;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.method.support.AsyncHandlerMethodReturnValueHandler;
import org.springframework.web.method.support.ModelAndViewContainer;

/** Answers with a task's result, and cancels the task if the request ends first, as MVC does not for a future. */
final class TaskHandleReturnValueHandler implements AsyncHandlerMethodReturnValueHandler {
    /** The task has its own deadline. The container's, 30 seconds in Tomcat, would cut a longer one short. */
    private static final long NO_TIMEOUT = -1;

    @Override
    public boolean isAsyncReturnValue(@Nullable Object value, MethodParameter type) {
        return value instanceof TaskHandle;
    }

    @Override
    public boolean supportsReturnType(MethodParameter type) {
        return TaskHandle.class.isAssignableFrom(type.getParameterType());
    }

    @Override
    public void handleReturnValue(
            @Nullable Object value, MethodParameter type, ModelAndViewContainer container, NativeWebRequest request)
            throws Exception {
        if (!(value instanceof TaskHandle<?> task)) {
            container.setRequestHandled(true);
            return;
        }
        var result = new DeferredResult<Object>(NO_TIMEOUT);
        result.onCompletion(task::cancel);
        var unused = task.completion().whenComplete((success, failure) -> {
            if (failure == null) {
                result.setResult(success);
            } else {
                result.setErrorResult(failure);
            }
        });
        WebAsyncUtils.getAsyncManager(request).startDeferredResultProcessing(result, container);
    }
}

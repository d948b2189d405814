package io.shenyu.executor.dubbo;

import io.shenyu.executor.internal.PlainCopy;
import java.util.HashMap;
import java.util.Map;
import org.apache.dubbo.rpc.FutureContext;
import org.apache.dubbo.rpc.RpcContext;

/** A copy of what Dubbo would send along from one thread: the caller's attachments, and those of a request it serves. */
record Attachments(Map<String, Object> client, Map<String, Object> server) {

    static Attachments takeFromThisThread() {
        var taken = new Attachments(
                copy(RpcContext.getClientAttachment().getObjectAttachments()),
                copy(RpcContext.getServerAttachment().getObjectAttachments()));
        RpcContext.removeClientAttachment(); // Dubbo clears only the thread that calls, which is no longer this one
        return taken;
    }

    void install() {
        clearThisThread();
        RpcContext.getClientAttachment().getObjectAttachments().putAll(copy(client));
        RpcContext.getServerAttachment().getObjectAttachments().putAll(copy(server));
    }

    /** The caller may refill a collection for its next request, and each run of the task may change its own. */
    private static Map<String, Object> copy(Map<String, Object> attachments) {
        var copy = new HashMap<>(attachments);
        copy.replaceAll((key, value) -> PlainCopy.of(value));
        return copy;
    }

    static void clearThisThread() {
        RpcContext.getClientAttachment().clearAfterEachInvoke(true);
        RpcContext.getServerAttachment().clearAfterEachInvoke(true);
        RpcContext.removeContext();
        forgetLastReply();
    }

    /** {@code removeContext()} leaves these futures, through which an idle worker would keep its last reply. */
    @SuppressWarnings("deprecation")
    private static void forgetLastReply() {
        FutureContext futures = FutureContext.getContext();
        futures.setFuture(null);
        futures.setCompatibleFuture(null);
    }
}

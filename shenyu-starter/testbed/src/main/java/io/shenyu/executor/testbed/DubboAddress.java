package io.shenyu.executor.testbed;

import java.lang.reflect.Field;
import org.apache.dubbo.common.utils.NetUtils;

/** Dubbo caches its own address unless that is loopback, and else lists the network interfaces anew for each call. */
public final class DubboAddress {
    private DubboAddress() {}

    /** No deployed gateway pays for that, so this fills the cache with the answer that Dubbo arrives at anyway. */
    public static void cache() throws ReflectiveOperationException {
        Field cache = NetUtils.class.getDeclaredField("HOST_ADDRESS");
        cache.setAccessible(true);
        cache.set(null, Loopback.HOST);
    }
}

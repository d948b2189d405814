package io.shenyu.executor.agent;

import static java.lang.Integer.parseInt;
import static org.awaitility.Awaitility.await;

import docs.ClientExamples;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.ServerSocket;
import java.time.Duration;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisPoolConfig;

/** Clients of a real Redis. A call pops the list that is named after its number, and the stall's list is empty. */
final class RedisClients {
    private RedisClients() {}

    @SuppressWarnings("deprecation") // it is still the pool that most programs use
    static Client jedis(Rig rig) throws IOException {
        var limits = new JedisPoolConfig();
        limits.setMaxTotal(1);
        JedisPool pool = rig.closing(new JedisPool(limits, Rig.HOST, serve(rig)));
        return number -> {
            try (Jedis jedis = pool.getResource()) {
                return parseInt(jedis.blpop(0, String.valueOf(number)).get(1));
            }
        };
    }

    static Client lettuce(Rig rig) throws IOException {
        RedisCommands<String, String> shared = newLettuce(rig).connect().sync();
        return number -> parseInt(shared.blpop(0, String.valueOf(number)).getValue());
    }

    static Client lettuceWithHook(Rig rig) throws IOException {
        RedisClient client = newLettuce(rig);
        return number -> parseInt(ClientExamples.lettuce(client, String.valueOf(number)));
    }

    private static RedisClient newLettuce(Rig rig) throws IOException {
        return rig.closing(RedisClient.create("redis://" + Rig.HOST + ":" + serve(rig)));
    }

    private static int serve(Rig rig) throws IOException {
        int port;
        try (var free = new ServerSocket(0, 1, Rig.LOOPBACK)) {
            port = free.getLocalPort();
        }
        Process server = new ProcessBuilder("redis-server", "--bind", Rig.HOST, "--port", "" + port, "--save", "")
                .redirectOutput(Redirect.DISCARD)
                .start();
        rig.atEnd(() -> server.destroyForcibly().waitFor());
        Jedis observer = rig.closing(await().ignoreExceptions()
                .pollInterval(Duration.ofMillis(10))
                .until(() -> connected(port), jedis -> true));
        for (int number = 0; number < Stall.NUMBER; number++) {
            observer.rpush("" + number, "" + number);
        }
        Rig.inBackground(() -> rig.stall.follow(
                () -> observer.info("clients").contains("\nblocked_clients:1"),
                () -> observer.rpush("" + Stall.NUMBER, "" + Stall.NUMBER)));
        return port;
    }

    private static Jedis connected(int port) {
        var jedis = new Jedis(Rig.HOST, port);
        jedis.ping();
        return jedis;
    }
}

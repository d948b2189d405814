package io.shenyu.executor.testbed;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.springframework.util.FileSystemUtils;

/** A registry for Dubbo. */
public final class EmbeddedZooKeeper implements AutoCloseable {
    private static final int ANY_NUMBER_OF_CLIENTS = 0;

    private final File data = Files.createTempDirectory("zookeeper").toFile();
    private final ServerCnxnFactory server = ServerCnxnFactory.createFactory(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), ANY_NUMBER_OF_CLIENTS);

    public EmbeddedZooKeeper() throws IOException, InterruptedException {
        this(true);
    }

    /** Unless it is started, clients can connect but hear nothing. */
    EmbeddedZooKeeper(boolean started) throws IOException, InterruptedException {
        if (started) {
            start();
        }
    }

    void start() throws IOException, InterruptedException {
        server.startup(new ZooKeeperServer(data, data, ZooKeeperServer.DEFAULT_TICK_TIME));
    }

    public String address() {
        return "zookeeper://" + Loopback.HOST + ":" + server.getLocalPort();
    }

    @Override
    public void close() {
        server.shutdown();
        FileSystemUtils.deleteRecursively(data);
    }
}

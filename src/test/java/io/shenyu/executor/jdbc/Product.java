package io.shenyu.executor.jdbc;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.util.FileSystemUtils;

/** The databases that the guard is tested on. Each has one server for the whole test run. */
enum Product {
    POSTGRES,
    MARIADB;

    DatabaseServer server(ExtensionContext context) throws Exception {
        ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
        Running running = store.get(this, Running.class);
        if (running == null) {
            Path folder = Files.createTempDirectory("database");
            try {
                running = new Running(this == POSTGRES ? Postgres.start(folder) : MariaDb.start(folder));
            } finally {
                if (running == null) {
                    FileSystemUtils.deleteRecursively(folder);
                }
            }
            store.put(this, running);
        }
        return running.server();
    }

    private record Running(DatabaseServer server) implements AutoCloseable {
        @Override
        public void close() throws Exception {
            server.stop();
            FileSystemUtils.deleteRecursively(server.folder);
        }
    }
}

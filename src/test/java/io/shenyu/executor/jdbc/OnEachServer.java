package io.shenyu.executor.jdbc;

import io.shenyu.executor.ExecutionMode;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs each test on both servers, in both modes. */
@ParameterizedClass
@CsvSource({"POSTGRES, PLATFORM", "POSTGRES, VIRTUAL", "MARIADB, PLATFORM", "MARIADB, VIRTUAL"})
abstract class OnEachServer extends OnServer {
    @Parameter(0)
    Product product;

    @Parameter(1)
    ExecutionMode mode;

    @Override
    Product product() {
        return product;
    }

    @Override
    ExecutionMode mode() {
        return mode;
    }
}

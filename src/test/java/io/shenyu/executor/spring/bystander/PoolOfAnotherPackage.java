package io.shenyu.executor.spring.bystander;

import org.postgresql.ds.PGSimpleDataSource;

/** Has a method that no subclass in another package can override. */
public class PoolOfAnotherPackage extends PGSimpleDataSource {
    String packagePrivateState() {
        return getUrl();
    }
}

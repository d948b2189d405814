/** Stops a task's JDBC work on the server when the task is cancelled. Start at {@link io.shenyu.executor.jdbc.GuardedDataSource}. */
@NullMarked
package io.shenyu.executor.jdbc;

import org.jspecify.annotations.NullMarked;

/**
 * The JDBC guard's machinery. Not API.
 *
 * <p>To the program a timeout is at worst a lost connection, and a connection in doubt is never lent again. A {@code
 * Lease} is one loan of a connection, and decides whether the pool gets it back or has to replace it. The application
 * holds subclasses of {@code Guard}, which the build completes. They make each call through {@code Calls}, under the
 * {@code CancelHook} of the task that makes it, so a connection belongs to no task. When a hook fires, a {@code CancelLoop}
 * gets the task out of the driver. Statements pass through the {@code Transaction} first, which decides from their {@code
 * SqlEffect} whether they may store anything. What differs between products is in {@code DriverAdapter} and {@code
 * PoolAdapter}.
 */
@NullMarked
package io.shenyu.executor.jdbc.internal;

import org.jspecify.annotations.NullMarked;

/** The event-loop carrier for Reactor Netty. */
@NullMarked
package io.shenyu.executor.carrier.reactor;

import org.jspecify.annotations.NullMarked;

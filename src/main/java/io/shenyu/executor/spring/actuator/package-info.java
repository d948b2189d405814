/** Shows the executor to operators: meters, watches and the endpoint. Not API. */
@NullMarked
package io.shenyu.executor.spring.actuator;

import org.jspecify.annotations.NullMarked;

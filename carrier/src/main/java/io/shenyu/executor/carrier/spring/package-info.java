/** The event-loop carrier for Spring Boot 4. */
@NullMarked
package io.shenyu.executor.carrier.spring;

import org.jspecify.annotations.NullMarked;

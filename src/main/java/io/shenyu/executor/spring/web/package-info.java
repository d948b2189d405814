/** Gives the executor's failures their HTTP status, in WebFlux and in MVC. Not API. */
@NullMarked
package io.shenyu.executor.spring.web;

import org.jspecify.annotations.NullMarked;

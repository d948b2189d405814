/** Ends the HTTP exchanges of a cancelled task, for the clients that Boot's builders make. Not API. */
@NullMarked
package io.shenyu.executor.spring.http;

import org.jspecify.annotations.NullMarked;

/** The JDBC guard's machinery. Not API. */
@NullMarked
package io.shenyu.executor.jdbc.internal;

import org.jspecify.annotations.NullMarked;

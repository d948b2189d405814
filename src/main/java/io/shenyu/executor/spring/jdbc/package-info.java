/** Puts the JDBC guard around an application's data sources. Not API. */
@NullMarked
package io.shenyu.executor.spring.jdbc;

import org.jspecify.annotations.NullMarked;

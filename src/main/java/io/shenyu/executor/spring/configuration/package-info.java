/** Reads the properties, and builds the executor from them. Not API. */
@NullMarked
package io.shenyu.executor.spring.configuration;

import org.jspecify.annotations.NullMarked;

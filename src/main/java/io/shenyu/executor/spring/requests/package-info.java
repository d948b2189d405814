/** Gives each web request one deadline. Not API. */
@NullMarked
package io.shenyu.executor.spring.requests;

import org.jspecify.annotations.NullMarked;

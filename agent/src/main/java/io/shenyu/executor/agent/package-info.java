/** The Java agent that lets a task's interrupt end a platform thread's wait on a socket. Not API. */
@NullMarked
package io.shenyu.executor.agent;

import org.jspecify.annotations.NullMarked;

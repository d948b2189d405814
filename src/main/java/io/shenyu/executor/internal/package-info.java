/** Time, threads, logging, and what the core offers to our adapters. Not API: anything here may change in any release. */
@NullMarked
package io.shenyu.executor.internal;

import org.jspecify.annotations.NullMarked;

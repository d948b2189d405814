/** Time, threads and logging. Not API: anything here may change in any release. It knows no type of the API. */
@NullMarked
package io.shenyu.executor.internal;

import org.jspecify.annotations.NullMarked;

/** Experimental: runs a domain's virtual threads on Netty's event loops. Outside the compatibility promise. */
@NullMarked
package io.shenyu.executor.carrier;

import org.jspecify.annotations.NullMarked;

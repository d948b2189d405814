server.address: 127.0.0.1
spring.main:
  allow-bean-definition-overriding: true
  banner-mode: "off"
spring.codec.max-in-memory-size: 2MB # as in the distribution

shenyu:
  local.enabled: true # the configuration API, which stands in for ShenYu Admin
  metrics.enabled: true
  netty.http.worker-count: 2

logging.level:
  org.apache.shenyu: warn # ShenYu logs each request at INFO
  org.apache.shenyu.plugin.grpc.loadbalance.AbstractLoadBalancer: info # says when a route has connected
  io.grpc.internal.ManagedChannelOrphanWrapper: "off" # reports the channels that ShenYu opens and drops
  org.apache.curator: warn
  org.apache.zookeeper: error
  org.apache.dubbo: error
  org.apache.dubbo.common.utils.NetUtils: "off" # complains that it has no interface to choose

shenyu:
  execution:
    blocking:
      mode: virtual
      plugins: [dubbo]
      domains:
        orders-db:
          task-timeout: 1m
        empty:
        quick:
          task-timeout: 20ms
        full:
          max-concurrency: 1
          max-pending-tasks: 0
          task-timeout: 1h
      diagnostics:
        starvation-watchdog: true

server:
  address: 127.0.0.1
  port: 0
  # Boot 3.5's Reactor Netty can stop reading a connection that is used again at once (reactor-netty#4361).
  netty.max-keep-alive-requests: 1
management.endpoints.web.exposure.include: blockingtasks, metrics
management.tracing.sampling.probability: 1
spring.main.banner-mode: "off"

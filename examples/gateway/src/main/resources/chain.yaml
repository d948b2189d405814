shenyu.execution.blocking:
  requests.timeout: 3s
  domains.orders.task-timeout: 3s

server:
  address: 127.0.0.1
  port: 0

spring.main.banner-mode: "off"
logging.level:
  root: warn
  # Each timeout here is on purpose.
  io.shenyu.executor: error

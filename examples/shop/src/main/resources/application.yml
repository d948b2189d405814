shenyu.execution.blocking:
  task-timeout: 2s
  domains:
    # These two share the pool's ten connections.
    db:
      max-concurrency: 8
    reports:
      max-concurrency: 2
      max-pending-tasks: 4
    warehouse:
      max-concurrency: 5
      max-pending-tasks: 10

spring.main.banner-mode: "off"
server.address: 127.0.0.1
management.endpoints.web.exposure.include: health, metrics, blockingtasks
logging.level.root: warn

shenyu.execution.blocking:
  mode: virtual
  domains:
    db:
      max-concurrency: 10
      task-timeout: 500ms
      # Late tasks start all the same, so that deadlines fall inside transactions.
      shed-late-tasks: false
    # For the HTTP tests. On a virtual thread, the interrupt alone would close most sockets.
    platform:
      mode: platform

spring:
  datasource.hikari:
    pool-name: shop
    maximum-pool-size: 10
    register-mbeans: true
  jmx.enabled: true
  jpa.open-in-view: false
  main.banner-mode: "off"

server.address: 127.0.0.1
management.endpoint.health.show-details: always
logging.level.root: warn

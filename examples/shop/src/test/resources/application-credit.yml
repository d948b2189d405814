shenyu.execution.blocking.domains:
  db.task-timeout: 30s
  mail:
  prices:

server.port: 0
spring:
  flyway.enabled: false
  jpa.properties.hibernate.tenant_identifier_resolver: example.credit.Tenants

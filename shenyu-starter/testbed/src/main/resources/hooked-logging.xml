<!-- Like ShenYu's distribution, this stops Logback in a shutdown hook of its own, and writes on another thread. -->
<configuration>
  <shutdownHook class="ch.qos.logback.core.hook.DelayingShutdownHook"/>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d %level [%thread] %logger: %msg%n</pattern>
    </encoder>
  </appender>
  <appender name="async" class="ch.qos.logback.classic.AsyncAppender">
    <appender-ref ref="console"/>
  </appender>
  <root level="INFO">
    <appender-ref ref="async"/>
  </root>
</configuration>

<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>logged %X{trace_id} %m%n</pattern></encoder>
  </appender>
  <logger name="task" level="warn"><appender-ref ref="out"/></logger>
</configuration>

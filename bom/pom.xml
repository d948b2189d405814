<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Published as it stands, so it has no parent. The library's build installs it. -->
  <groupId>io.shenyu</groupId>
  <artifactId>shenyu-executor-bom</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>

  <name>shenyu-executor-bom</name>
  <description>Keeps the artifacts of shenyu-executor at one version.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.shenyu</groupId>
        <artifactId>shenyu-executor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.shenyu</groupId>
        <artifactId>shenyu-executor-agent</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.shenyu</groupId>
        <artifactId>shenyu-executor-carrier</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.shenyu</groupId>
        <artifactId>shenyu-executor-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>

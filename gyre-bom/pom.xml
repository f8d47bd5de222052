<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of Jackson, JUnit and SLF4J it would press on all who import it. -->
  <groupId>dev.gyre</groupId>
  <artifactId>gyre-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <description>The versions of Gyre's modules.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.gyre</groupId>
        <artifactId>gyre-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gyre</groupId>
        <artifactId>gyre-cloud</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gyre</groupId>
        <artifactId>gyre-mcp</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gyre</groupId>
        <artifactId>gyre-otel</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gyre</groupId>
        <artifactId>gyre-postgres</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gyre</groupId>
        <artifactId>gyre-temporal</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gyre</groupId>
        <artifactId>gyre-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- `./mvnw spotless:apply` must find the plugin in every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>

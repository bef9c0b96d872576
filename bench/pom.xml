<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.allot</groupId>
    <artifactId>allot</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>allot-bench</artifactId>
  <description>Benchmarks. They are built only with -Pbench.</description>

  <dependencies>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-api</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- mvn -q -Pbench -Dquick compile -Dbenchmark=CLASS -->
    <profile>
      <id>run</id>
      <activation>
        <property>
          <name>benchmark</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <id>benchmark</id>
                <phase>compile</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>java</executable>
                  <workingDirectory>${project.basedir}/..</workingDirectory>
                  <commandlineArgs>-XX:+UseParallelGC -XX:+UseCompactObjectHeaders -Xms2g -cp %classpath dev.allot.bench.${benchmark}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

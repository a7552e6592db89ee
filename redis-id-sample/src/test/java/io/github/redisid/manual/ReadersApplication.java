package io.github.redisid.manual;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;

/** The application that {@code @SpringBootTest} finds here. The sample itself would start a second Redis. */
@SpringBootApplication(exclude = DataSourceAutoConfiguration.class)
class ReadersApplication {}

package io.github.redisid.entity;

import io.github.redisid.RedisIdGenerator;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.util.function.SingletonSupplier;

/** Switches on {@link RedisId} for MyBatis and Spring Data JDBC. Hibernate finds its adapter through the annotation. */
@AutoConfiguration
public final class RedisIdEntityAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.apache.ibatis.plugin.Interceptor")
    static class MyBatis {

        @Bean
        MyBatisAdapter redisIdMyBatisAdapter(ObjectProvider<RedisIdGenerator> ids) {
            return new MyBatisAdapter(SingletonSupplier.of(ids::getObject));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.jdbc.core.JdbcAggregateTemplate")
    static class SpringDataJdbc {

        @Bean
        SpringDataJdbcAdapter redisIdSpringDataJdbcAdapter(
                ObjectProvider<RedisIdGenerator> ids, ObjectProvider<RelationalMappingContext> mappings) {
            return new SpringDataJdbcAdapter(
                    SingletonSupplier.of(ids::getObject),
                    SingletonSupplier.of(() -> mappings.stream().toList()));
        }
    }
}

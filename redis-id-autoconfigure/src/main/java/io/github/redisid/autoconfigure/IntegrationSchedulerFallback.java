package io.github.redisid.autoconfigure;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.util.ClassUtils;

/**
 * Our lock brings in Spring Integration, for which Spring Boot 3 adds a {@code taskScheduler} bean. That would make the
 * application's {@code Executor} or {@code TaskScheduler} ambiguous. As a fallback it yields to them, and is still there
 * by name for applications that use Spring Integration. Spring Boot 4 adds no such bean.
 */
final class IntegrationSchedulerFallback implements BeanFactoryPostProcessor {

    private static final String BEAN = "taskScheduler";
    private static final String BOOT_3_INTEGRATION = "org.springframework.boot.autoconfigure.integration.";

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        if (beans.containsBeanDefinition(BEAN)) {
            BeanDefinition scheduler = beans.getBeanDefinition(BEAN);
            String declaredIn = scheduler.getFactoryBeanName();
            if (declaredIn != null && declaredIn.startsWith(BOOT_3_INTEGRATION)) {
                if (ClassUtils.hasMethod(BeanDefinition.class, "setFallback", boolean.class)) {
                    scheduler.setFallback(true);
                } else {
                    yieldWithoutFallback(scheduler, beans);
                }
            }
        }
    }

    /** Before Spring Boot 3.4. The bean must stay a candidate while it is the only scheduler. */
    private static void yieldWithoutFallback(BeanDefinition scheduler, ConfigurableListableBeanFactory beans) {
        List<String> executors = others(Executor.class, beans);
        if (!others(TaskScheduler.class, beans).isEmpty()) {
            scheduler.setAutowireCandidate(false);
        } else if (executors.size() == 1 && beans.containsBeanDefinition(executors.get(0))) {
            beans.getBeanDefinition(executors.get(0)).setPrimary(true);
        }
    }

    private static List<String> others(Class<?> type, ConfigurableListableBeanFactory beans) {
        return Stream.of(beans.getBeanNamesForType(type, true, false))
                .filter(name -> !name.equals(BEAN))
                .toList();
    }
}

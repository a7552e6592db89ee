package io.github.redisid.support;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Collects what is logged during a test. */
public final class Logs extends AppenderBase<ILoggingEvent> implements BeforeEachCallback, AfterEachCallback {

    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private final List<ILoggingEvent> events = new CopyOnWriteArrayList<>();

    public List<String> infos() {
        return ours(Level.INFO);
    }

    public List<String> warnings() {
        return ours(Level.WARN);
    }

    public List<String> errors() {
        return ours(Level.ERROR);
    }

    /** From any logger. */
    public List<String> stackTraces() {
        return events.stream()
                .filter(event -> event.getThrowableProxy() != null)
                .map(Object::toString)
                .toList();
    }

    private List<String> ours(Level level) {
        return events.stream()
                .filter(event ->
                        event.getLevel().equals(level) && event.getLoggerName().startsWith("io.github.redisid"))
                .map(ILoggingEvent::getFormattedMessage)
                .toList();
    }

    @Override
    protected void append(ILoggingEvent event) {
        events.add(event);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        start();
        root.addAppender(this);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        root.detachAppender(this);
    }
}

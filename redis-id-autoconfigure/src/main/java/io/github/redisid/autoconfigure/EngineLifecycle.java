package io.github.redisid.autoconfigure;

import io.github.redisid.core.Engine;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.annotation.Scheduled;

/** Runs the background work while the application context runs. As a lifecycle bean it starts under lazy initialisation too. */
final class EngineLifecycle implements SmartLifecycle {

    private final Engine engine;
    private final String cron;
    private @Nullable CleanerSchedule schedule;
    private volatile boolean running;

    EngineLifecycle(Engine engine, String cron) {
        this.engine = engine;
        this.cron = cron;
    }

    @Override
    public void start() {
        engine.start();
        if (!cron.equals(Scheduled.CRON_DISABLED)) {
            schedule = CleanerSchedule.start(
                    engine.cleaner(), cron, engine.clock(), engine.settings().zone());
        }
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        if (schedule != null) {
            schedule.close();
        }
        engine.stop();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Just inside the connection factory's phase, 0, so that we stop after the web server and before the factory. */
    @Override
    public int getPhase() {
        return 1;
    }
}

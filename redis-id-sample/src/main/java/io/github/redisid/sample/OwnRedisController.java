package io.github.redisid.sample;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.redisid.local.LocalRedis;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.regex.Pattern;
import org.springframework.context.annotation.Conditional;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Lets the page break the Redis that the sample started. With any other Redis, these endpoints do not exist. */
@RestController
@RequestMapping("/redis")
@Conditional(OwnRedisConfiguration.NoneIsConfigured.class)
class OwnRedisController {

    private static final Pattern LOOPBACK_HOST = Pattern.compile("(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");
    private static final int PATIENCE_MILLIS = 30_000;

    private final LocalRedis redis;

    record State(boolean running) {}

    OwnRedisController(LocalRedis redis) {
        this.redis = redis;
    }

    @GetMapping
    synchronized State state() {
        return new State(redis.isRunning());
    }

    @PostMapping("/forget")
    synchronized State forget(HttpServletRequest request) throws IOException {
        requireOwnPage(request);
        if (!redis.isRunning()) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "Redis is stopped. Start it first.");
        }
        // Not the application's connection: no setting can then send this command to another server.
        try (Socket socket = new Socket(InetAddress.getAllByName(LocalRedis.HOST)[0], redis.port())) {
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.getOutputStream().write("FLUSHALL\r\n".getBytes(US_ASCII));
            if (socket.getInputStream().read() != '+') {
                throw new IOException("Redis refused FLUSHALL.");
            }
        }
        return state();
    }

    @PostMapping("/stop")
    synchronized State stop(HttpServletRequest request) throws IOException {
        requireOwnPage(request);
        redis.close();
        return state();
    }

    @PostMapping("/start")
    synchronized State start(HttpServletRequest request) throws IOException {
        requireOwnPage(request);
        if (!redis.isRunning()) {
            redis.restart();
        }
        return state();
    }

    /** Origin keeps out other sites, and Host those whose name was pointed at this machine. */
    private static void requireOwnPage(HttpServletRequest request) throws IOException {
        String host = request.getHeader(HttpHeaders.HOST);
        if (host == null
                || !LOOPBACK_HOST.matcher(host).matches()
                || !("http://" + host).equals(request.getHeader(HttpHeaders.ORIGIN))
                || !InetAddress.getByName(request.getRemoteAddr()).isLoopbackAddress()) {
            throw new ResponseStatusException(
                    HttpStatus.FORBIDDEN, "Only the sample's own page, opened on localhost, controls its Redis.");
        }
    }
}

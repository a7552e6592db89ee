package io.github.redisid.sample;

import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves the page. It is outside the static folder so that no copy goes out without the policy. */
@RestController
class PageController {

    /** Inside another site's frame, a visitor could be tricked into pressing the controls. */
    private static final String POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'";

    @GetMapping(path = "/", produces = MediaType.TEXT_HTML_VALUE)
    ResponseEntity<Resource> page() {
        return ResponseEntity.ok()
                .header("Content-Security-Policy", POLICY)
                .varyBy(HttpHeaders.ACCEPT)
                .body(new ClassPathResource("page.html"));
    }
}
